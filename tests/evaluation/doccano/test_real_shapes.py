"""The folder doccano-1.8.4 holds the tasks that the program imported, and what it gave back.

`members` is from a project in which each annotator works alone, and `shared-with-relations` from
one with shared annotations and relations. Both were downloaded with unfinished records.
"""

import shutil
from pathlib import Path

import pytest

from pipeline.cli import main
from tests.builders import read_jsonl

REAL = Path(__file__).with_name("doccano-1.8.4")
QUESTIONS = str(REAL / "questions.jsonl")
MARKED = {
    "001": ["青石港在島的北邊。"],
    "2-7": ["燈塔是白色的。"],
    "group": ["市場在週六開張。"],
    "blank": ["港裡停著二十艘漁船。"],
    "beyond": [],
}


@pytest.fixture
def imported(tmp_path):
    def run(project, *options):
        download = shutil.make_archive(tmp_path / "download", "zip", REAL / project)
        output = tmp_path / "gold.jsonl"
        assert main(["doccano", "import", QUESTIONS, download, "-o", str(output), *options]) == 0
        return {one["id"]: one["evidence"] for one in read_jsonl(output) if "evidence" in one}

    return run


def test_a_mixed_exam_is_exported_with_every_key_on_every_record(tmp_path):
    lessons, output = str(REAL / "lessons.jsonl"), tmp_path / "tasks.jsonl"
    assert main(["doccano", "export", QUESTIONS, "--textbooks", lessons, "-o", str(output)]) == 0
    tasks = read_jsonl(output)
    assert len({tuple(task) for task in tasks}) == 1
    assert tasks == read_jsonl(REAL / "tasks.jsonl")


@pytest.mark.parametrize("project", ["members", "shared-with-relations"])
def test_an_unfinished_record_says_nothing(imported, capsys, project):
    assert imported(project) == MARKED
    assert "(See --unmarked-means-none.)" in capsys.readouterr().err


def test_the_user_may_say_that_all_are_finished(imported):
    assert imported("members", "--unmarked-means-none") == MARKED | {"unfinished": []}


def test_only_an_annotator_who_has_spoken_can_disagree(imported, capsys):
    imported("members")
    [said] = [line for line in capsys.readouterr().err.splitlines() if "annotators dis" in line]
    assert "question blank" in said and "second.jsonl marked no evidence" in said

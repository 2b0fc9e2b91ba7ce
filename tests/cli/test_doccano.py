from pathlib import Path

import pytest

from pipeline.cli import main
from tests.builders import RIVERS, read_jsonl, write_jsonl
from tests.index.corpora import write_lessons

LESSONS = {"rivers": ["濁水溪最長。高屏溪最廣。", "河川短而急。"], "mountains": ["玉山最高。"]}
QUESTIONS = [
    {
        "id": "river",
        "question": "最長的河是？",
        "options": RIVERS,
        "answer": "B",
        "lesson": "rivers",
        "evidence": ["濁水溪最長。", "高屏溪最廣。"],
    },
    {"id": "peak", "question": "最高的山是？", "options": ["玉山", "雪山"]},
    {"id": "stray", "question": "Who?", "options": ["me", "you"]},
]
EXPORT = ["doccano", "export", "questions.jsonl", "--textbooks", "lessons.jsonl"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lessons(Path("lessons.jsonl"), LESSONS)
    write_jsonl(Path("questions.jsonl"), QUESTIONS)


def test_the_round_trip(capsys):
    assert main([*EXPORT, "-o", "tasks.jsonl"]) == 0
    assert "question stray: no lesson matches it" in capsys.readouterr().err
    river, peak = read_jsonl(Path("tasks.jsonl"))
    assert river["text"] == "濁水溪最長。||高屏溪最廣。|||河川短而急。"
    assert river["label"] == [[0, 6, "SE"], [8, 14, "SE"]]
    assert (river["qtext"], river["answer"]) == ("最長的河是？", "B")
    assert (peak["lesson"], peak["label"]) == ("mountains", [])

    write_jsonl(Path("all.jsonl"), [river, peak | {"label": [[0, 2, "SE"], [40, 50, "SE"]]}])
    assert main(["doccano", "import", "questions.jsonl", "all.jsonl", "-o", "gold.jsonl"]) == 0
    assert "the span 40-50 of question peak is out of range" in capsys.readouterr().err
    river, peak, stray = read_jsonl(Path("gold.jsonl"))
    assert (river["evidence"], river["answer"]) == (QUESTIONS[0]["evidence"], "B")
    assert (peak["evidence"], peak["lesson"]) == (["玉山最高。"], "mountains")
    assert "evidence" not in stray


def test_an_input_is_never_overwritten(capsys):
    assert main([*EXPORT, "-o", "questions.jsonl"]) == 2
    assert "would be overwritten" in capsys.readouterr().err


def test_a_damaged_download_gets_one_message(capsys):
    Path("download.zip").write_bytes(b"PK\3\4 cut short")
    assert main(["doccano", "import", "questions.jsonl", "download.zip"]) == 2
    assert "download.zip: The file is damaged" in capsys.readouterr().err

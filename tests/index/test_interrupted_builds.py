import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.errors import InputError
from pipeline.index.build import build_index
from pipeline.index.opened import Index
from tests.index.corpora import everything_in, part_folders, write_articles, write_lessons

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


class Update:
    """An index, and sources that have changed since it was built."""

    def __init__(self, root):
        self.folder = root / "索引"
        self.sources = [write_lessons(root / "a.jsonl")], [write_articles(root / "w.jsonl")]
        build_index(self.folder, *self.sources)
        self.old = everything_in(self.folder)
        lakes = [f"第{number}座湖在山上，面積{number * 7}公頃。" for number in range(600)]
        self.sources[0].append(write_lessons(root / "b.jsonl", {"lakes": lakes}))
        write_articles(root / "w.jsonl", {"黃河": "黃河也發源於青藏高原。"})
        build_index(root / "fresh", *self.sources)
        self.new = everything_in(root / "fresh")

    def start(self, point, folder=None):
        textbooks, wikipedia = self.sources
        command = [sys.executable, Path(__file__).with_name("halting_build.py"), point]
        command += ["--textbooks", *textbooks, "--wikipedia", *wikipedia]
        return subprocess.Popen(
            [*command, "--index", folder or self.folder],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env={**os.environ, "LC_ALL": "C", "PYTHONDONTWRITEBYTECODE": "1"},
        )

    def finish(self, folder):
        build_index(folder, *self.sources)
        assert everything_in(folder) == self.new
        assert len(part_folders(folder)) == 2
        assert not list(folder.glob(".manifest*"))


@pytest.fixture
def update(tmp_path):
    return Update(tmp_path)


@pytest.mark.parametrize("point", ["adding", "committed", "publishing", "published"])
def test_a_killed_build_loses_nothing(update, point):
    expected = update.new if point == "published" else update.old
    with update.start(point) as process:
        try:
            assert process.stdout.readline() == "halted\n"
            assert everything_in(update.folder) == expected
            with pytest.raises(InputError, match="Another build is writing"):
                build_index(update.folder, *update.sources)
        finally:
            process.kill()
    assert len(part_folders(update.folder)) > 2
    assert everything_in(update.folder) == expected
    update.finish(update.folder)


def test_a_killed_first_build_can_be_run_again(update, tmp_path):
    with update.start("adding", tmp_path / "first") as process:
        process.stdout.readline()
        process.kill()
    with pytest.raises(InputError, match="no build has finished"):
        Index(tmp_path / "first")
    update.finish(tmp_path / "first")


def test_ctrl_c_cleans_up_at_once(update):
    with update.start("adding") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "interrupted\n")
    assert process.returncode == 130
    assert len(part_folders(update.folder)) == 2
    assert everything_in(update.folder) == update.old


def test_a_failed_write_is_reported_and_keeps_the_index(update):
    with update.start("full disk") as process:
        output, errors = process.communicate()
    assert (process.returncode, output) == (1, "")
    assert errors.startswith("error: Could not write the index")
    assert "File too large" in errors
    assert errors.count("\n") == 1
    assert len(part_folders(update.folder)) == 2
    assert everything_in(update.folder) == update.old
    update.finish(update.folder)


def test_ctrl_c_while_lucene_opens_leaves_no_folder(update, tmp_path):
    with update.start("opening", tmp_path / "first") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "interrupted\n")
    assert not (tmp_path / "first").exists()


def test_a_folder_that_lost_its_marker_to_ctrl_c_is_taken_back(update, tmp_path):
    (tmp_path / "first" / "textbook-0123456789ab").mkdir(parents=True)
    update.finish(tmp_path / "first")

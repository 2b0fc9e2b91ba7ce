import bz2
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from pipeline.errors import TextbookQAError
from pipeline.index import draft
from pipeline.index.build import build_index
from pipeline.index.draft import Draft
from pipeline.index.workers import on_every_core
from tests.index.corpora import everything_in, part_folders, write_articles, write_lessons


def articles(name, count):
    """Every tenth has no text."""
    return {f"{name}{n}": f"第{n}座山。\n河流{n}。" if n % 10 else "" for n in range(count)}


def write_dump(path, texts):
    pages = (
        f"<page><title>{title}</title><revision><text>{text}</text></revision></page>"
        for title, text in texts.items()
    )
    path.write_bytes(bz2.compress(f"<mediawiki>{''.join(pages)}</mediawiki>".encode(), 1))
    return path


@pytest.fixture
def added(monkeypatch):
    """The documents that builds add. Ctrl-C comes when there are `stop_at`."""

    class Added(list):
        stop_at = None

    documents, add = Added(), Draft.add

    def counted(self, key, document, bookmark):
        if len(documents) == documents.stop_at:
            documents.stop_at = None
            documents.clear()
            raise KeyboardInterrupt
        documents.append(document)
        add(self, key, document, bookmark)

    monkeypatch.setattr(Draft, "add", counted)
    return documents


@pytest.fixture
def stopped(tmp_path, added, monkeypatch):
    """An index of a.jsonl, and an update with b and c that was stopped inside c."""
    monkeypatch.setattr(draft, "_FEWEST_PASSAGES_SAVED", 10)
    files = [write_articles(tmp_path / f"{name}.jsonl", articles(name, 20)) for name in "abc"]
    build_index(tmp_path / "index", wikipedia=files[:1])
    before = everything_in(tmp_path / "index")
    added.stop_at = 20 + 35
    with pytest.raises(KeyboardInterrupt):
        build_index(tmp_path / "index", wikipedia=files)
    assert everything_in(tmp_path / "index") == before
    return files


def finish(tmp_path, added, textbooks=(), wikipedia=()):
    """How many documents it takes to reach what a fresh build gives."""
    report = build_index(tmp_path / "index", textbooks, wikipedia)
    count = len(added)
    fresh = build_index(tmp_path / "fresh", textbooks, wikipedia)
    assert everything_in(tmp_path / "index") == everything_in(tmp_path / "fresh")
    assert {(f.path, f.notes) for f in fresh.files} <= {(f.path, f.notes) for f in report.files}
    assert len(part_folders(tmp_path / "index")) == 1
    assert not list((tmp_path / "index").glob("*/unfinished"))
    return count


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("stop", "write"), [("SIGKILL", write_dump), ("SIGINT", write_articles)])
def test_a_build_stopped_at_80_percent_repeats_at_most_a_fifth(tmp_path, added, stop, write):
    source = write(tmp_path / "source", articles("山", 3000))
    command = [sys.executable, Path(__file__).with_name("halting_build.py"), "2400"]
    command += ["--wikipedia", source, "--index", tmp_path / "index"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, encoding="utf-8", start_new_session=True) as process:
        assert process.stdout.readline() == "halted\n"
        assert psutil.Process(process.pid).children()
        if stop == "SIGKILL":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        # The pipes close only when the workers have ended too.
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert finish(tmp_path, added, wikipedia=[source]) - 600 <= 3000 / 5


def test_an_update_goes_on_inside_the_file_where_it_stopped(tmp_path, added, stopped):
    assert 5 <= finish(tmp_path, added, wikipedia=stopped) <= 10


def test_a_file_that_changed_meanwhile_is_read_again(tmp_path, added, stopped):
    write_articles(stopped[2], articles("新", 7))
    assert finish(tmp_path, added, wikipedia=stopped[1:]) == 7


def test_saved_work_on_other_files_is_dropped(tmp_path, added, stopped):
    other = write_articles(tmp_path / "d.jsonl", articles("d", 3))
    assert finish(tmp_path, added, wikipedia=[stopped[0], other]) == 3


def test_saved_work_outlasts_a_build_of_the_textbooks(tmp_path, added, stopped):
    build_index(tmp_path / "index", [write_lessons(tmp_path / "lessons.jsonl")])
    added.clear()
    build_index(tmp_path / "index", wikipedia=stopped)
    assert len(added) <= 10


def test_damaged_saved_work_is_done_again(tmp_path, added, stopped, caplog):
    newest = max(next(tmp_path.glob("index/*/unfinished")).parent.glob("*.cfs"))
    data = bytearray(newest.read_bytes())
    data[len(data) // 2] ^= 1
    newest.write_bytes(data)
    assert finish(tmp_path, added, wikipedia=stopped) == 40
    assert "starting again" in caplog.text


def test_a_first_build_of_textbooks_is_resumed_too(tmp_path, added, monkeypatch):
    monkeypatch.setattr(draft, "_FEWEST_PASSAGES_SAVED", 4)
    lessons = write_lessons(tmp_path / "l.jsonl", {f"L{n}": [f"第{n}座山。"] for n in range(10)})
    added.stop_at = 9
    with pytest.raises(KeyboardInterrupt):
        build_index(tmp_path / "index", [lessons])
    assert finish(tmp_path, added, [lessons]) == 2


def test_workers_keep_the_order_and_their_death_is_a_message():
    with pytest.raises(TextbookQAError, match="worker process"), on_every_core() as share_out:
        assert list(share_out(abs, range(0, -50, -1))) == list(range(50))
        list(share_out(os._exit, [1]))

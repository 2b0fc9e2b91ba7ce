"""`textbook-qa wikipedia`, against a stand-in for the hub."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from pipeline.cli import main
from pipeline.corpus.wikipedia import hub as client
from pipeline.index.opened import Index
from pipeline.records import Source
from tests.corpus.wikipedia.hub_stand_in import serving
from tests.index.corpora import parquet_bytes, write_articles, write_lessons

FIRST, SECOND = "train-00000-of-00002.parquet", "train-00001-of-00002.parquet"
FILES = {
    FIRST: parquet_bytes([{"id": "1", "url": "u", "title": "玉山", "text": "玉山最高。"}]),
    SECOND: parquet_bytes([{"id": "2", "url": "v", "title": "雪山", "text": "雪山第二。"}]),
}
FOLDER = Path("corpora/wikipedia-20231101.zh")
COMMAND = ["wikipedia", "--index", "ix"]


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=lambda _: None))
    with serving(FILES) as stand_in:
        monkeypatch.setenv("HF_ENDPOINT", stand_in.address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield stand_in


def documents(source=Source.WIKIPEDIA):
    with Index(Path("ix")) as index:
        return index.documents(source)


def test_one_command_downloads_and_indexes_and_a_second_does_neither(hub, capsys):
    assert main(COMMAND) == 0
    assert "Downloading: 100%" in capsys.readouterr().err
    assert documents() == ["1", "2"]
    assert main(COMMAND) == 0
    assert "(2 unchanged)" in capsys.readouterr().out
    assert hub.downloads == [(FIRST, 0), (SECOND, 0)]


def test_what_the_index_has_is_kept(hub, capsys):
    lessons, fetched = write_lessons(Path("lessons.jsonl")), write_articles(Path("more.jsonl"))
    assert main(["index", f"--textbooks={lessons}", f"--wikipedia={fetched}", "--index=ix"]) == 0
    fetched.rename("away")
    assert (main(COMMAND), hub.downloads) == (2, [])
    assert "more.jsonl: The index has articles from this file" in capsys.readouterr().err
    Path("away").rename(fetched)
    assert main(COMMAND) == 0
    assert documents() == ["1", "2", "长江", "鄭成功"]
    assert documents(Source.TEXTBOOK) == ["mountains", "rivers"]


@pytest.mark.parametrize("obeys_ranges", [True, False])
def test_a_stopped_download_goes_on_from_its_last_byte(hub, capsys, obeys_ranges):
    hub.allowance = [None, 100, 200, 0, 0, 0]
    assert main(COMMAND) == 1
    assert "Run the same command again" in capsys.readouterr().err
    assert [path.name for path in FOLDER.glob("*.parquet")] == [FIRST]
    hub.downloads, hub.obeys_ranges = [], obeys_ranges
    assert main(COMMAND) == 0
    assert hub.downloads == [(SECOND, 300 if obeys_ranges else 0)]
    assert (FOLDER / SECOND).read_bytes() == FILES[SECOND]


@pytest.mark.parametrize("spoil", [lambda data: data[::-1], lambda data: data + b"more"])
def test_a_spoilt_download_is_never_kept(hub, capsys, spoil):
    hub.files[FIRST] = spoil(FILES[FIRST])
    assert main(COMMAND) == 1
    assert "fails its checksum" in capsys.readouterr().err
    hub.files[FIRST] = FILES[FIRST]
    assert main(COMMAND) == 0


def test_a_disk_with_room_for_the_files_but_not_the_index_is_refused_first(
    hub, capsys, monkeypatch
):
    room = SimpleNamespace(free=2 * sum(map(len, FILES.values())))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: room)
    assert main(COMMAND) == 1
    assert "Free some space" in capsys.readouterr().err
    assert (hub.downloads, list(Path().iterdir())) == ([], [])


@pytest.mark.parametrize("listing", [[], {"error": "moved"}, [{"path": "a.parquet"}]])
def test_a_reply_without_files_is_a_message(hub, capsys, listing):
    hub.listing = listing
    assert main(COMMAND) == 1
    assert "lists no Parquet files" in capsys.readouterr().err


def test_a_missing_file_is_a_message(hub, capsys):
    del hub.files[FIRST]
    assert main(COMMAND) == 1
    assert "cannot be downloaded (HTTP 404)" in capsys.readouterr().err

"""What users stored with release c322e9a opens whole.

That release made everything in stored/, and passages.jsonl is what it read back from the index.
Its own code then shortened the paths in the manifests.
"""

import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from pipeline.cli import main
from pipeline.files import is_our_output
from pipeline.index.build import build_index
from pipeline.index.opened import Index
from pipeline.records import Source
from pipeline.web import library
from pipeline.web.storage import open_library
from tests.builders import read_jsonl
from tests.index.corpora import write_lessons

STORED = Path(__file__).with_name("stored")
PASSAGES = read_jsonl(STORED / "passages.jsonl")


def passages_in(folder, sources=(Source.TEXTBOOK, Source.WIKIPEDIA)):
    with Index(folder) as index:
        return [
            asdict(passage)
            for source in sources
            for document in index.documents(source)
            for passage in index.passages(source, document)
        ]


def test_an_index_is_read_searched_and_updated(tmp_path, capsys):
    folder = shutil.copytree(STORED / "index", tmp_path / "index")
    assert passages_in(folder) == PASSAGES
    assert main(["search", "台湾最高的山，发电", "-k", "1", "--index", str(folder)]) == 0
    found = capsys.readouterr().out
    assert "玉山是臺灣最高的山" in found and "潭水用來發電" in found
    build_index(folder, [write_lessons(tmp_path / "new.jsonl")])
    assert passages_in(folder, [Source.WIKIPEDIA]) == PASSAGES[-2:]
    assert main(["info", "--index", str(folder)]) == 0
    assert "left out articles without text: 1" in capsys.readouterr().out


def test_its_answer_page_is_known_for_ours():
    assert is_our_output(STORED / "answers.html")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTBOOK_QA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TEXTBOOK_QA_DATA", str(tmp_path / "data"))
    for name in ("own", "0123456789abcdef"):
        shutil.copytree(STORED / "uploads", tmp_path / "cache" / "page" / name)
    return tmp_path / "cache"


def books():
    return [(book.name, book.passages) for book in open_library(None).holdings().textbooks]


def test_all_uploads_move_out_of_the_cache(cache, tmp_path):
    assert books() == [("城堡.md", 1), ("河川.txt", 2)]
    assert not list((cache / "page").iterdir())
    shutil.rmtree(cache)
    assert books() == [("城堡.md", 1), ("河川.txt", 2)]
    for original in (STORED / "uploads" / "textbooks").iterdir():
        moved = tmp_path / "data/page/0123456789abcdef/textbooks" / original.name
        assert moved.read_bytes() == original.read_bytes()


def test_a_move_that_fails_halfway_loses_nothing(cache, monkeypatch):
    copies = [library.copy_file]

    def room_for_one(source, target):
        if not copies:
            raise OSError("No space left on device")
        copies.pop()(source, target)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(library, "copy_file", room_for_one)
        books()
    assert books() == [("城堡.md", 1), ("河川.txt", 2)]

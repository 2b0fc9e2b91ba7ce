import hashlib
import os
import random
import shutil

import pytest

from pipeline.errors import InputError
from pipeline.index import build
from pipeline.index.build import build_index, cached_index
from pipeline.index.inputs import list_files
from pipeline.index.opened import Index
from pipeline.records import Source
from tests.builders import write_jsonl
from tests.index.corpora import (
    ARTICLES,
    LESSONS,
    everything_in,
    part_folders,
    write_articles,
    write_lessons,
)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def lessons(tmp_path):
    for name, paragraphs in LESSONS.items():
        write_lessons(tmp_path / "lessons" / f"{name}.jsonl", {name: paragraphs})
    return tmp_path / "lessons"


def changes(report):
    return {file.path.name: (file.change, file.passages) for file in report.files}


def test_a_rebuild_reports_what_changed(folder, lessons):
    write_lessons(lessons / "old.jsonl", {"old": ["舊課文。"]})
    build_index(folder, [lessons])
    (lessons / "old.jsonl").unlink()
    write_lessons(lessons / "rivers.jsonl", {"rivers": ["淡水河流經臺北。"]})
    write_lessons(lessons / "deep" / "lakes.jsonl", {"lakes": ["日月潭在南投。"]})
    assert changes(build_index(folder, [lessons])) == {
        "lakes.jsonl": ("added", 1),
        "mountains.jsonl": ("unchanged", 2),
        "rivers.jsonl": ("replaced", 1),
        "old.jsonl": ("removed", 1),
    }


@pytest.mark.parametrize("source", [Source.TEXTBOOK, Source.WIKIPEDIA])
def test_any_history_gives_what_a_fresh_build_gives(tmp_path, folder, source):
    generator = random.Random(5)
    texts = [*LESSONS["mountains"], *LESSONS["rivers"], *ARTICLES["长江"].split()]
    corpus = tmp_path / "corpus"
    given = ([corpus], []) if source is Source.TEXTBOOK else ([], [corpus])
    for step in range(8):
        # Few ids and few texts make clashes and ties common.
        for _ in range(2):
            path = corpus / generator.choice("xy") / f"{generator.randrange(3)}.jsonl"
            documents = {id_: generator.sample(texts, 2) for id_ in generator.sample("abc", 2)}
            if source is Source.TEXTBOOK:
                write_lessons(path, documents)
            else:
                write_articles(path, {id_: "\n".join(each) for id_, each in documents.items()})
        if step % 3 == 2:
            generator.choice(sorted(corpus.rglob("*.jsonl"))).unlink()
        build_index(folder, *given)
        build_index(tmp_path / f"fresh{step}", *given)
        assert everything_in(folder) == everything_in(tmp_path / f"fresh{step}")
    assert len(part_folders(folder)) == 1


def test_the_fingerprint_follows_the_content_alone(tmp_path, folder, lessons):
    def fingerprint(path):
        build_index(folder, [path])
        return everything_in(folder)[0]

    first, parts = fingerprint(lessons), part_folders(folder)
    moved = lessons.rename(tmp_path / "moved")
    os.utime(moved / "rivers.jsonl", (0, 0))
    assert (fingerprint(moved), part_folders(folder)) == (first, parts)
    with (moved / "rivers.jsonl").open("a") as lines:
        lines.write("\n")
    assert fingerprint(moved) == first
    write_lessons(moved / "rivers.jsonl", {"rivers": ["淡水河。"]})
    assert fingerprint(moved) != first


@pytest.mark.parametrize("named_again", [True, False])
def test_changing_a_lesson_never_reads_wikipedia(
    tmp_path, folder, lessons, monkeypatch, named_again
):
    articles = write_articles(tmp_path / "wiki.jsonl")
    build_index(folder, [lessons], [articles])
    before = everything_in(folder)[1][Source.WIKIPEDIA], part_folders(folder)[1]
    write_lessons(lessons / "rivers.jsonl", {"rivers": ["淡水河。"]})
    hashed, file_digest = [], hashlib.file_digest
    monkeypatch.setattr(
        hashlib,
        "file_digest",
        lambda file, kind: hashed.append(file.name) or file_digest(file, kind),
    )
    monkeypatch.delattr(build, "add_articles")
    build_index(folder, [lessons], [articles] if named_again else [])
    assert hashed
    assert str(articles) not in hashed
    assert (everything_in(folder)[1][Source.WIKIPEDIA], part_folders(folder)[1]) == before


def test_documents_with_one_id_are_all_kept_under_names_of_their_own(tmp_path, folder):
    write_lessons(tmp_path / "a" / "1.jsonl", {"L": ["玉山最高。"], "L~2": ["雪山第二。"]})
    write_lessons(tmp_path / "b" / "1.jsonl", {"L": ["阿里山有日出。"]})
    shutil.copytree(tmp_path / "b", tmp_path / "c")
    twice = write_jsonl(tmp_path / "w.jsonl", [{"id": 7, "text": t} for t in ("長江", "黃河")])
    build_index(folder, [tmp_path / "c", tmp_path / "a", tmp_path / "b", tmp_path / "a"], [twice])
    with Index(folder) as index:
        assert index.documents(Source.TEXTBOOK) == ["L", "L~2", "L~3", "L~4"]
        assert [p.text for p in index.passages(Source.TEXTBOOK, "L")] == ["玉山最高。"]
        assert [p.text for p in index.passages(Source.TEXTBOOK, "L~3")] == ["阿里山有日出。"]
        assert len({hit.passage.id for hit in index.search(Source.TEXTBOOK, "山", 9)}) == 4
        assert index.search(Source.WIKIPEDIA, "黃河", 1)[0].passage.id == "wikipedia:7~2:0"


def test_odd_text_and_ids_come_back_unchanged(tmp_path, folder):
    source = tmp_path / "w.jsonl"
    source.write_text(r'{"id": "a b\ud800", "text": "\ud840\ude8e\u0000\ud800 abc"}')
    long_id = write_jsonl(tmp_path / "x.jsonl", [{"id": "長" * 20_000, "text": "x" * 400}])
    build_index(folder, wikipedia=[source, long_id])
    with Index(folder) as index:
        assert index.documents(Source.WIKIPEDIA) == ["a b\ud800", "長" * 20_000]
        assert index.search(Source.WIKIPEDIA, "𠊎", 1)[0].passage.text == "𠊎\0\ud800 abc"


def test_other_files_in_a_folder_are_named(lessons):
    for name in ("map.png", "~$open.txt", ".hidden.txt"):
        (lessons / name).write_text("x")
    (lessons / "loop").symlink_to(lessons)
    build_index(lessons / "index", [lessons])
    report = build_index(lessons / "index", [lessons])
    assert [path.name for path in report.skipped] == [
        *(".hidden.txt", "index", "loop", "map.png", "~$open.txt")
    ]
    assert len(report.files) == 2


def test_a_folder_of_nothing_but_pictures_holds_scans(tmp_path):
    (tmp_path / "1.JPG").write_text("x")
    assert list_files(Source.TEXTBOOK, [tmp_path]).files == (tmp_path / "1.JPG",)


def test_bad_sources_leave_no_folder(tmp_path, folder, lessons):
    (tmp_path / "empty").mkdir()
    (tmp_path / "bad.jsonl").write_text("{not json\n")
    for textbooks, message in (
        ([], "Nothing to index"),
        ([tmp_path / "typo"], "typo: It does not exist"),
        ([tmp_path / "empty"], "empty: It has no textbook files"),
        ([lessons, tmp_path / "bad.jsonl"], "bad.jsonl, line 1"),
    ):
        with pytest.raises(InputError, match=message):
            build_index(folder, textbooks)
        assert not folder.exists()


def test_a_bad_second_source_publishes_neither(tmp_path, folder, lessons):
    build_index(folder, [lessons])
    before = everything_in(folder), part_folders(folder)
    write_lessons(lessons / "lakes.jsonl", {"lakes": ["日月潭。"]})
    with pytest.raises(InputError, match="Give lessons as textbooks"):
        build_index(folder, [lessons], [lessons / "lakes.jsonl"])
    assert (everything_in(folder), part_folders(folder)) == before


@pytest.mark.parametrize("name", ["thesis.docx", "manifest.json"])
def test_a_folder_that_is_no_index_is_left_alone(folder, lessons, name):
    folder.mkdir()
    (folder / name).write_text("{}")
    with pytest.raises(InputError, match="left alone"):
        build_index(folder, [lessons])
    with pytest.raises(InputError, match="is a file"):
        build_index(folder / name, [lessons])
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [(name, "{}")]


def test_a_cached_index_follows_its_sources(tmp_path, lessons, monkeypatch):
    monkeypatch.setenv("TEXTBOOK_QA_CACHE", str(tmp_path / "cache"))
    folder = cached_index([lessons], [])
    parts = part_folders(folder)
    assert folder.is_relative_to(tmp_path / "cache")
    assert part_folders(cached_index([lessons], [])) == parts
    assert cached_index([lessons / "rivers.jsonl"], []) != folder
    (lessons / "rivers.jsonl").unlink()
    with Index(cached_index([lessons], [])) as index:
        assert index.documents(Source.TEXTBOOK) == ["mountains"]

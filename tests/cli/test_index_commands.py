"""index, info and search."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.cli import main
from pipeline.index import store
from tests.index.corpora import write_articles, write_lessons

BUILD = ["index", "--textbooks", "lessons", "--wikipedia", "wiki.jsonl", "--index", "ix"]


@pytest.fixture(autouse=True)
def built(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_lessons(Path("lessons/a.jsonl"))
    Path("lessons/map.png").write_text("x")
    write_articles(Path("wiki.jsonl"))
    assert main(BUILD) == 0
    return capsys.readouterr()


def test_index_accounts_for_every_file(built, capsys):
    assert "map.png: skipped" in built.err
    assert built.out.splitlines()[0].split() == ["added", "4", "passages", "lessons/a.jsonl"]
    assert main(["index", "--textbooks", "lessons", "--index", "ix"]) == 0
    assert capsys.readouterr().out == (
        "textbook: 4 passages in 2 lessons from 1 file (1 unchanged)\n"
        "wikipedia: 3 passages in 2 articles from 1 file (kept as it was)\n"
    )


def test_info_lists_the_files(capsys):
    assert main(["info", "--index", "ix"]) == 0
    assert f"3  {Path('wiki.jsonl').resolve()}" in capsys.readouterr().out


def test_info_finds_damage_deep_in_a_large_file_for_the_next_build(capsys, monkeypatch):
    monkeypatch.setattr(store, "_QUICK_CHECK_BYTES", 0)
    path = next(Path("ix").glob("wikipedia-*/*.cfs"))
    path.write_bytes(path.read_bytes()[::-1])
    assert main(["info", "--index", "ix"]) == 2
    assert "fails its checksum" in capsys.readouterr().err
    assert main(BUILD) == 0
    assert main(["info", "--index", "ix"]) == 0


def test_search_prints_each_sources_best(capsys):
    assert main(["search", "最長的河流", "--index", "ix", "-k", "1", "--json"]) == 0
    hits = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(hit["source"], hit["document"]) for hit in hits] == [
        ("textbook", "rivers"),
        ("wikipedia", "长江"),
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["penguin", "--index", "ix"], 0, "No passage in ix matches penguin."),
        ([" ", "--index", "ix"], 2, "The query is empty"),
        (["山", "--index", "ix", "-k", "0"], 2, "0 is not above 0. (See -k.)"),
        (["山", "--index", "wiki.jsonl"], 2, "There is no index in wiki.jsonl"),
    ],
)
def test_search_explains_an_empty_result(capsys, arguments, status, message):
    assert main(["search", *arguments]) == status
    printed = capsys.readouterr()
    assert printed.out == ""
    assert message in printed.err


def test_a_new_process_searches_quietly_without_torch_or_system_java():
    program = (
        "import sys; from pipeline.cli import main; main(['search', '3952', '--index', 'ix']);"
        "assert not {'torch', 'transformers'} & sys.modules.keys()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, encoding="utf-8", env={"PATH": ""}
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[1:] == ["玉山是臺灣最高的山，海拔3952公尺。", ""]

"""The command, the API and the page are one product, and none destroys a user's work."""

import json
import os
from pathlib import Path

import pytest

from pipeline import api
from pipeline.cli import demo, main
from tests.builders import read_jsonl, write_jsonl
from tests.index.corpora import write_articles, write_lessons
from tests.web.servers import LONGEST_RIVER, answers, serving


def run(command):
    return main([*command.split(), *["--reader", "lexical"] * command.startswith(("ans", "eva"))])


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lessons(Path("books/unit/lessons.jsonl"))
    write_articles(Path("wiki/articles.jsonl"))
    write_jsonl(Path("exam.jsonl"), [LONGEST_RIVER | {"answer": "B"}])
    Path("key.csv").write_text("1.B\n")
    Path("books/report.html").write_text("<html><p>曾文水庫供應嘉南平原的用水。</p>", "utf-8")
    return tmp_path


def test_the_command_the_api_and_the_page_agree(demo_index, tmp_path):
    exam = write_jsonl(tmp_path / "exam.jsonl", read_jsonl(demo.EXAM)[::10])
    output = tmp_path / "answers.jsonl"
    assert main(["answer", str(exam), "--index", str(demo_index), "-o", str(output)]) == 0
    with api.TextbookQA(demo_index) as qa:
        from_python = [answer.to_dict() for answer in qa.answer(api.read_exam(exam))]
    with serving(tmp_path / "page", demo_index, reader="bert") as client:
        parsed = client.post("/api/exams", files={"exam": (exam.name, exam.read_bytes())})
        from_page = answers(client, *parsed.json()["questions"])
    assert read_jsonl(output) == from_python == from_page
    assert len({answer["rule"] for answer in from_page}) > 2


@pytest.mark.parametrize(
    "command",
    [
        "answer exam.jsonl --textbooks books -o exam.jsonl",
        "answer exam.jsonl --key key.csv --textbooks books -o key.csv",
        "answer exam.jsonl --textbooks books/unit/lessons.jsonl -o books/unit/lessons.jsonl",
        "answer exam.jsonl --wikipedia wiki/articles.jsonl -o wiki/articles.jsonl",
        "answer exam.jsonl --textbooks books -o wiki/../books/unit/lessons.jsonl",
        "answer exam.jsonl --textbooks books --evidence none -o books/report.html",
        "answer exam.jsonl --textbooks books/unit/lessons.jsonl -o hard.jsonl",
        "answer exam.jsonl --textbooks links -o books/unit/lessons.jsonl",
        "answer exam.jsonl --index index -o wiki/articles.jsonl",
        "evaluate exam.jsonl --textbooks books -o books",
        "doccano export exam.jsonl --textbooks books -o books/unit/lessons.jsonl",
        "doccano export exam.jsonl --index index -o index/manifest.json",
        "parse exam.jsonl -o exam.jsonl",
        "fetch --textbooks books -o books/unit/lessons.jsonl",
    ],
)
def test_no_output_replaces_an_input(desk, capsys, command):
    os.link("books/unit/lessons.jsonl", "hard.jsonl")
    Path("links").mkdir()
    Path("links/unit").symlink_to(desk / "books/unit")
    if "--index" in command:
        assert run("index --wikipedia wiki --index index") == 0
    before = {path: path.read_bytes() for path in desk.rglob("*") if path.is_file()}
    assert run(command) == 2
    assert "would be overwritten" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in desk.rglob("*") if path.is_file()} == before


def test_the_api_guards_its_inputs_too(desk):
    exam = api.read_exam("exam.jsonl", key="key.csv")
    with api.TextbookQA(textbooks="books", reader="lexical") as qa:
        for output in ("exam.jsonl", "key.csv", "books/report.html"):
            with pytest.raises(api.InputError, match="would be overwritten"):
                qa.answer(exam, output=output)


def test_our_outputs_are_never_evidence_and_may_be_written_again(desk, capsys):
    writing = [
        *(
            f"answer exam.jsonl -o books/answers.{kind}"
            for kind in ("html", "jsonl", "csv", "xlsx")
        ),
        "evaluate exam.jsonl -o books/results",
        "doccano export exam.jsonl -o books/tasks.jsonl",
    ]
    assert run("parse exam.jsonl -o books/questions.jsonl") == 0
    for command in writing * 2:
        assert run(f"{command} --textbooks books") == 0, command
    assert "answers.html: skipped; an output of textbook-qa" in capsys.readouterr().err
    with api.TextbookQA(textbooks="books", reader="lexical") as qa:
        files = {passage.file for passage, _ in qa.search("濁水溪是最長的河川，嘉南平原", 99)}
    assert files == {"lessons.jsonl", "report.html"}
    assert run("answer exam.jsonl --textbooks books/answers.html") == 2
    assert "never evidence" in capsys.readouterr().err


def test_an_encoding_reaches_the_textbooks(desk, capsys):
    # No detector tries this encoding, so only the option can make the lesson readable.
    Path("lesson.txt").write_text("濁水溪是臺灣最長的河川。", "utf-7")
    Path("exam.jsonl").write_text(json.dumps(LONGEST_RIVER, ensure_ascii=False), "utf-7")
    assert run("answer exam.jsonl --textbooks lesson.txt --encoding utf-7") == 0
    assert json.loads(capsys.readouterr().out)["evidence"][0]["text"] == "濁水溪是臺灣最長的河川。"

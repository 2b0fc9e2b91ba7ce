"""What the manual of release c322e9a shows still runs as it was written, on a shorter exam."""

import shlex
import shutil
from pathlib import Path

import docx
import pytest
from openpyxl import load_workbook

from pipeline.cli import demo, main
from tests.builders import read_jsonl, write_jsonl

COMMANDS = """
index --textbooks corpora/demo/lessons.jsonl --wikipedia corpora/demo/articles.jsonl \
    --index indexes/demo
search 台湾最高的山 --index indexes/demo
info --index indexes/demo
parse exam.docx -o questions.jsonl
answer exam.docx --textbooks my-textbooks/ -o answers.xlsx
answer annotations/demo.jsonl --textbooks corpora/demo/lessons.jsonl -o answers.xlsx
ask "臺灣最高的山是哪一座？" 雪山 玉山 阿里山 --textbooks corpora/demo/lessons.jsonl
evaluate annotations/demo.jsonl --index indexes/demo --method all -o results
doccano export annotations/demo.jsonl --index indexes/demo -o tasks.jsonl
doccano import annotations/demo.jsonl tasks.jsonl -o annotated.jsonl
"""
EXAMPLE = """
from pipeline.api import TextbookQA, build_index, read_exam

build_index("indexes/demo", textbooks="corpora/demo/lessons.jsonl")
exam = read_exam("annotations/demo.jsonl")  # also key=, encoding=, strict=
print(exam.summary())

with TextbookQA("indexes/demo") as qa:  # also reader=, model=, method=, min_confidence=
    for answer in qa.answer(exam):
        print(answer.id, answer.answer, answer.confidence, answer.rule, answer.flags)
    for cited in qa.ask("臺灣最高的山是哪一座？", ["雪山", "玉山"]).evidence:
        print(cited.passage.title, cited.text)
"""
QUESTIONS = read_jsonl(demo.EXAM)[:3]


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(demo.LESSONS.parent, "corpora/demo")
    write_jsonl(Path("my-textbooks/lessons.jsonl"), read_jsonl(demo.LESSONS))
    write_jsonl(Path("annotations/demo.jsonl"), QUESTIONS)
    paper = docx.Document()
    paper.add_paragraph("1. 臺灣最高的山是哪一座？ (A)雪山 (B)玉山 (C)阿里山")
    paper.save("exam.docx")


def test_its_commands(capsys):
    for command in COMMANDS.strip().splitlines():
        assert main(shlex.split(command)) == 0, command
    assert "Answer: B" in capsys.readouterr().out
    ids = [question["id"] for question in QUESTIONS]
    assert [row[0] for row in load_workbook("answers.xlsx").active.values] == ["id", *ids]
    for file in ("results/log.jsonl", "annotated.jsonl"):
        assert [record["id"] for record in read_jsonl(Path(file))] == ids


def test_its_python_example(capsys):
    exec(EXAMPLE)
    printed = capsys.readouterr().out
    assert f"{QUESTIONS[0]['id']} {QUESTIONS[0]['answer']} " in printed
    assert "玉山" in printed

import json
import subprocess
import sys

import pytest

from pipeline.cli import main
from tests.builders import read_jsonl

PAPER = "（Ｂ）1.下列何者不是河川？(A)淡水河(B)玉山\n（○）2.玉山不是河川。\n3.請說明理由。\n"


@pytest.fixture
def paper(tmp_path):
    path = tmp_path / "quiz.txt"
    path.write_text(PAPER, encoding="cp950")
    return path


def test_questions_go_to_stdout_and_the_account_to_stderr(paper, capsys):
    assert main(["parse", str(paper)]) == 0
    out, err = capsys.readouterr()
    records = [json.loads(line) for line in out.splitlines()]
    assert [(r["type"], r["negated"], r["answer"]) for r in records] == [
        ("single", True, "B"),
        ("true_false", False, "T"),
    ]
    assert "2 read" in err and "unsupported: line 3, question 3" in err and "cp950" in err


def test_ids_are_unique_across_files(paper, tmp_path):
    other, output = tmp_path / "other.txt", tmp_path / "out.jsonl"
    other.write_bytes(paper.read_bytes())
    assert main(["parse", str(paper), str(other), "-o", str(output)]) == 0
    ids = [question["id"] for question in read_jsonl(output)]
    assert ids == ["quiz:1", "quiz:2", "other:1", "other:2"]


def test_a_failure_writes_nothing_and_spares_the_input(paper, tmp_path):
    assert main(["parse", str(paper), "--strict", "-o", str(tmp_path / "out.jsonl")]) == 2
    assert main(["parse", str(paper), "-o", str(paper)]) == 2
    assert (list(tmp_path.iterdir()), paper.read_text(encoding="cp950")) == ([paper], PAPER)


def test_parsing_text_loads_no_heavy_library(paper):
    script = (
        "import sys; from pipeline.cli import main; main(sys.argv[1:]);"
        "sys.exit(bool({'torch', 'jnius', 'pdfplumber', 'openpyxl', 'pyarrow'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script, "parse", paper], check=True, capture_output=True)

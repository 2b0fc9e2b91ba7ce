"""`answer`, `ask` and `demo` from end to end, on the real Lucene and the shipped reader."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from pipeline.cli import demo, main
from pipeline.readers.bert.folder import SHIPPED
from tests.builders import read_jsonl, write_jsonl

GOOD = {"id": "1", "question": "臺灣最高的山是哪一座？", "options": ["雪山", "玉山"], "answer": "B"}


def run(*arguments):
    return main(list(map(str, arguments)))


@pytest.fixture(scope="module")
def demo_answers(tmp_path_factory, demo_index):
    output = tmp_path_factory.mktemp("answers") / "answers.jsonl"
    assert run("answer", demo.EXAM, "--index", demo_index, "-o", output) == 0
    return read_jsonl(output)


def test_the_demo_exam_is_answered_well_by_every_rule(demo_answers):
    assert [a["id"] for a in demo_answers] == [q["id"] for q in read_jsonl(demo.EXAM)]
    assert sum(answer["correct"] for answer in demo_answers) >= 64
    assert {answer["rule"] for answer in demo_answers if answer["correct"]} == {
        "highest",
        "negation",
        "all_of_the_above",
        "none_of_the_above",
        "combination",
        "each_option",
        "true_false",
    }
    cited = {citation["source"] for answer in demo_answers for citation in answer["evidence"]}
    assert cited == {"textbook", "wikipedia", "exam"}


def test_an_answer_depends_on_neither_its_neighbours_nor_its_key(
    demo_answers, demo_index, tmp_path
):
    hidden = ("answer", "lesson", "evidence")
    some = [{k: v for k, v in q.items() if k not in hidden} for q in read_jsonl(demo.EXAM)[::-9]]
    exam, output = write_jsonl(tmp_path / "exam.jsonl", some), tmp_path / "out.jsonl"
    assert run("answer", exam, "--index", demo_index, "-o", output) == 0
    assert [a["scores"] for a in read_jsonl(output)] == [a["scores"] for a in demo_answers[::-9]]


@pytest.mark.parametrize(("stop", "finished"), [(signal.SIGKILL, 3), (signal.SIGINT, 50)])
def test_a_stopped_run_resumes(demo_answers, demo_index, tmp_path, capsys, stop, finished):
    output = tmp_path / "out.jsonl"
    output.write_text("from an earlier run")
    command = ["answer", str(demo.EXAM), "--index", str(demo_index), "-o", str(output)]
    with subprocess.Popen(
        [sys.executable, "run_pipeline.py", *command],
        # A shell starts its background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None:
            if any(
                part.read_bytes().count(b"\n") > finished for part in tmp_path.glob(".*.part.*")
            ):
                process.send_signal(stop)
                break
            time.sleep(0.005)
    assert output.read_text() == "from an earlier run"
    assert main(command) == 0
    assert "Resuming" in capsys.readouterr().err
    assert read_jsonl(output) == demo_answers
    assert list(tmp_path.iterdir()) == [output]


def test_the_fast_path_imports_no_torch(demo_answers, demo_index):
    script = (
        "import sys; from pipeline.cli import main; main(sys.argv[1:]);"
        "print({'torch', 'transformers', 'scipy'} & set(sys.modules))"
    )
    arguments = ["ask", GOOD["question"], *GOOD["options"], "--index", str(demo_index)]
    command = [sys.executable, "-c", script, *arguments, "--runtime", "int8"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert "Answer: B" in printed and printed.endswith("set()\n")


def test_textbooks_are_indexed_in_the_same_step(tmp_path, capsys):
    lesson = tmp_path / "第一課.md"
    exam = write_jsonl(tmp_path / "exam.jsonl", [GOOD])
    for peak, expected in (("玉山", "B"), ("雪山", "A")):
        lesson.write_text(f"# 山脈\n\n臺灣最高的山是{peak}。\n", encoding="utf-8")
        assert run("answer", exam, "--textbooks", lesson) == 0
        answer = json.loads(capsys.readouterr().out)
        assert (answer["answer"], answer["evidence"][0]["file"]) == (expected, lesson.name)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["臺灣最高的山是？(A)雪山 (B)阿里山 (C)玉山"], "Answer: C"),
        (["濁水溪是臺灣最長的河川。"], "Answer: T"),
        (["濁水溪不是臺灣最長的河川。"], "Answer: F"),
        (["端午節有哪些習俗？", "划龍舟", "提燈籠", "吃粽子", "--multiple"], "Answer: AC"),
    ],
)
def test_ask(demo_index, capsys, typed, expected):
    assert run("ask", *typed, "--index", demo_index) == 0
    assert expected in capsys.readouterr().out


def test_an_html_answer_shows_the_lesson_around_its_evidence(tmp_path, demo_index):
    exam, page = write_jsonl(tmp_path / "exam.jsonl", [GOOD]), tmp_path / "answers.html"
    assert run("answer", exam, "--index", demo_index, "--reader", "lexical", "-o", page) == 0
    assert "濁水溪是臺灣最長的河川" in page.read_text(encoding="utf-8")


def test_the_demo_prints_answers_with_evidence(capsys):
    assert run("demo", "--reader", "lexical") == 0
    printed = capsys.readouterr().out
    assert (
        printed.count("Answer:") == 10 and "[textbook: " in printed and "model-written" in printed
    )


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "exam.jsonl"),
        ("", [], "empty"),
        (json.dumps(GOOD) + "\n{broken", [], "line 2"),
        (json.dumps(GOOD | {"answer": "E"}), [], "line 1"),
        (f"{json.dumps(GOOD)}\n{json.dumps(GOOD)}", [], "line 2"),
        (json.dumps(GOOD), ["--index", "nowhere"], "no index in nowhere"),
        (json.dumps(GOOD), ["--model", "nowhere"], "not a trained reader"),
        (json.dumps(GOOD), ["--evidence", "gold"], "`evidence` field"),
        (json.dumps(GOOD), ["--reader", "llm"], "--llm-url"),
        (json.dumps(GOOD), ["-o", "exam.jsonl"], "would be overwritten"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(
    tmp_path, demo_index, capsys, monkeypatch, content, options, message
):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / "exam.jsonl").write_text(content)
    assert run("answer", "exam.jsonl", "--index", demo_index, "-o", "out.jsonl", *options) == 2
    [error] = [line for line in capsys.readouterr().err.splitlines() if line.startswith("error:")]
    assert message in error
    assert {path.name for path in tmp_path.iterdir()} <= {"exam.jsonl"}


def test_a_model_that_cannot_be_downloaded_gets_one_message(tmp_path):
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    command = ["run_pipeline.py", "ask", "對。", "--evidence", "none", "--model", str(model)]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    offline["TEXTBOOK_QA_CACHE"] = str(tmp_path / "cache")
    result = subprocess.run([sys.executable, *command], capture_output=True, text=True, env=offline)
    assert result.returncode == 1
    assert "cannot be downloaded" in result.stderr and "Traceback" not in result.stderr

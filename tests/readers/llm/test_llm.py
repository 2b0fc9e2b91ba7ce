import json
import re
import threading

import pytest

from pipeline.api import InputError, Passage, TextbookQA, read_exam
from pipeline.cli import main
from tests.builders import read_jsonl, write_jsonl
from tests.readers.llm.endpoint import GOOD, asked, completion, logprobs


def answer(server, tmp_path, demo_index, *options):
    exam = write_jsonl(
        tmp_path / "exam.jsonl",
        [
            {"question": "達悟族住在哪一座島？", "options": ["蘭嶼", "金門"], "answer": "A"},
            {"question": "小提琴有幾根弦？", "options": ["兩根", "五根"], "answer": "A"},
        ],
    )
    command = ["answer", exam, "--index", demo_index, "-o", tmp_path / "out.jsonl", *options]
    status = main([*map(str, command), "--llm-url", server.url, "--llm-model", "small"])
    return status, read_jsonl(tmp_path / "out.jsonl")


def test_escalation_sends_only_the_unsure_question(server, tmp_path, demo_index):
    status, answers = answer(server, tmp_path, demo_index, "--reader", "lexical", "--escalate")
    assert [(a["answer"], a["rule"]) for a in answers] == [
        ("A", "highest"),
        ("B", "language_model"),
    ]
    assert (status, len(server.requests)) == (0, 1)


def test_a_failed_question_is_flagged_and_alone_is_sent_again(server, tmp_path, demo_index):
    server.script = [lambda request: 500 if "小提琴" in asked(request) else GOOD]
    status, answers = answer(server, tmp_path, demo_index, "--reader", "llm")
    assert (status, answers[1]["answer"]) == (1, None)
    assert "reader_failed" in answers[1]["flags"]
    server.script, server.requests = [GOOD], []
    status, answers = answer(server, tmp_path, demo_index, "--reader", "llm")
    assert (status, [a["answer"] for a in answers], len(server.requests)) == (0, ["B", "B"], 1)


def test_the_api_reaches_the_language_model(server):
    with TextbookQA(evidence="none", reader="llm", llm_url=server.url, llm_model="small") as qa:
        answer = qa.ask("最長的河是哪一條？", ["淡水河", "濁水溪"])
    assert (answer.answer, answer.rule, len(server.requests)) == ("B", "language_model", 1)


def test_blanks_are_evaluated_by_their_text(server, tmp_path):
    class Notes:
        def search(self, query, k):
            return [(Passage("textbook", "notes", "最長的河不是淡水河，是濁水溪。"), 1)]

    blank = {"type": "fill_in", "question": "最長的河不是淡水河，是（　　）。"}
    questions = [blank | {"id": key, "answer": key} for key in ("濁水溪", "高屏溪")]
    exam = read_exam(write_jsonl(tmp_path / "blanks.jsonl", questions))
    server.script = ['{"answer": "浊水溪。", "confidence": 0.8}']
    with TextbookQA(retriever=Notes(), reader="llm", llm_url=server.url, model="small") as qa:
        [run] = qa.evaluate(exam, output=tmp_path / "out").to_dict()["runs"]
    assert (run["by_type"]["fill_in"]["n"], run["correct"]) == (2, 1)


def numbered(tmp_path, keys):
    questions = [
        {
            "question": f"第{n}個是哪一個？",
            "options": ["甲", "乙"],
            "answer": key,
            "lesson": f"L{n % 7}",
        }
        for n, key in enumerate(keys)
    ]
    return write_jsonl(tmp_path / "exam.jsonl", questions)


def number_in(request):
    return int(re.search(r"第(\d+)個", asked(request))[1])


@pytest.mark.parametrize(
    ("settings", "bound"),
    [
        ({"reader": "llm"}, 4),
        ({"reader": "llm", "llm_requests": 2}, 2),
        ({"reader": "lexical", "escalate": True, "escalate_below": 1}, 4),
    ],
)
def test_requests_go_together_within_the_bound_and_keep_order(server, tmp_path, settings, bound):
    together, held, crowds = threading.Barrier(bound, timeout=20), set(), []

    def reply(request):
        held.add(number := number_in(request))
        together.wait()
        crowds.append(len(held))
        together.wait()
        held.remove(number)
        return "AB"[number % 3 == 0]

    server.script, keys = [reply], ["AB"[n % 3 == 0] for n in range(24)]
    with TextbookQA(evidence="none", llm_url=server.url, llm_model="small", **settings) as qa:
        answers = qa.answer(read_exam(numbered(tmp_path, keys)))
    assert [answer.answer for answer in answers] == keys
    assert set(crowds) == {bound}


@pytest.fixture
def calibrate(server, tmp_path, demo_index):
    def run(keys):
        command = ["calibrate", numbered(tmp_path, keys), "--index", demo_index, "--reader", "llm"]
        named = ["--llm-url", server.url, "--llm-model", "small", "-o", tmp_path / "small.json"]
        return main([*map(str, command + named)])

    return run


def test_calibration_tames_one_models_confidence(server, tmp_path, calibrate, capsys):
    def overconfident(request):
        sure = 0.9999 if number_in(request) % 2 else 0.95
        return completion("A", logprobs=logprobs({"A": sure, "B": 1 - sure}))

    keys = ["AB"[n % 10 == 1 if n % 2 else n % 4 == 0] for n in range(80)]
    server.script = [overconfident]
    assert (calibrate(keys), len(server.requests)) == (0, 80)
    before, after = re.findall(r" 80 +0\.650 +(\S+)", capsys.readouterr().out)
    assert float(before) > 0.3 and float(after) < 0.1

    settings = {"evidence": "none", "reader": "llm", "llm_url": server.url}
    settings["llm_calibration"] = str(tmp_path / "small.json")
    with TextbookQA(llm_model="small", **settings) as qa:
        given = [qa.ask(f"第{n}個是哪一個？", ["甲", "乙"]).confidence for n in (0, 1)]
    assert given == pytest.approx([0.5, 0.8], abs=0.03)
    with pytest.raises(InputError, match="fitted for small"):
        TextbookQA(llm_model="large", **settings)
    settings["llm_calibration"] = tmp_path / "exam.jsonl"
    with pytest.raises(InputError, match="cannot be read as a language model's calibration"):
        TextbookQA(llm_model="small", **settings)


def test_too_few_questions_are_refused_before_any_is_sent(server, calibrate, capsys):
    assert (calibrate("AB" * 5), server.requests) == (2, [])
    assert "at least 60 questions" in capsys.readouterr().err


def test_a_calibration_waits_for_its_failed_questions(server, tmp_path, calibrate):
    server.script = [lambda request: 500 if number_in(request) == 9 else GOOD]
    assert (calibrate("AB" * 30), (tmp_path / "small.json").exists()) == (1, False)
    server.script, server.requests = [GOOD], []
    assert (calibrate("AB" * 30), len(server.requests)) == (0, 1)


def test_an_evaluation_fails_when_the_language_model_does(server, tmp_path, demo_index, capsys):
    server.script = [lambda request: 500 if number_in(request) else "A"]
    command = ["evaluate", numbered(tmp_path, "AA"), "--index", demo_index, "-o", tmp_path / "out"]
    named = ["--reader", "llm", "--llm-url", server.url, "--llm-model", "small"]
    assert main([*map(str, command + named)]) == 1
    assert "status 500" in capsys.readouterr().err
    assert json.loads((tmp_path / "out/metrics.json").read_text("utf-8"))["runs"][0]["correct"] == 1


def test_a_check_escalates_only_when_asked(server, tmp_path, demo_index):
    command = ["check", numbered(tmp_path, "A"), "--index", demo_index, "--reader", "lexical"]
    named = ["--llm-url", server.url, "--llm-model", "small", "-o", tmp_path / "out.jsonl"]
    assert (main([*map(str, command + named)]), server.requests) == (2, [])
    assert main([*map(str, command + named), "--escalate", "--escalate-below", "1"]) == 0
    [checked] = read_jsonl(tmp_path / "out.jsonl")
    assert (checked["answer"], checked["rule"]) == ("B", "language_model")

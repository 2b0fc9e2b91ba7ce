import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pipeline.api import Passage, TextbookQA, read_exam
from pipeline.cli import main
from pipeline.errors import InputError
from pipeline.readers.base import Reply, Unread
from pipeline.readers.llm import reader as llm
from pipeline.readers.llm.dialogue import understand
from pipeline.records import QuestionType
from tests.builders import plan_of, prompt_of, read_jsonl, write_jsonl

GOOD = '{"answer": "B", "confidence": 0.9}'
HANG = object()


class Endpoint(BaseHTTPRequestHandler):
    """Replies as scripted: a status, a text, or silence. The last reply repeats."""

    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.keys.append(self.headers["Authorization"])
        reply = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        if reply is HANG:
            server.closing.wait(5)
            return
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Retry-After", "9999")
        self.end_headers()
        body = {"choices": [{"message": {"content": reply}}], "echo": server.keys[-1]}
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.requests, server.keys, server.pauses, server.script = [], [], [], [GOOD]
        server.url, server.closing = f"http://127.0.0.1:{server.server_port}/v1", threading.Event()
        monkeypatch.setattr(llm, "sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()


def consult(server, *script, prompts=1, timeout=5):
    server.script = list(script)
    return llm.LanguageModelReader(server.url, "small", timeout).score([prompt_of()] * prompts)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (GOOD, Reply("B", 0.9)),
        (f"<think>A or {{C}}?</think>```json\n{GOOD}\n```", Reply("B", 0.9)),
        ("答案：（Ｃ）", Reply("C", 0.0)),
        ("A", Reply("A", 0.0)),
        ("A river is long, so I cannot say", None),
        ('{"answer": "D"}', None),
        ('{"answer": "AB"}', None),
        ('{"answer": 1}', None),
        ("", None),
    ],
)
def test_a_reply_is_understood_or_refused_but_never_guessed(reply, expected):
    assert understand(plan_of(), reply) == expected


def test_replies_to_the_other_question_types():
    assert understand(plan_of(type=QuestionType.MULTIPLE), "C, A").answer == "AC"
    assert understand(plan_of("對。", (), type=QuestionType.TRUE_FALSE), "false").answer == "F"


def test_rate_limits_and_unusable_replies_are_retried_within_bounds(server):
    assert consult(server, 429, "no idea", GOOD) == [Reply("B", 0.9)]
    assert server.pauses == [30]
    assert "濁水溪是最長的河。" in server.requests[0]["messages"][1]["content"]


def test_a_time_out_is_flagged(server):
    [result] = consult(server, HANG, timeout=0.05)
    assert "did not reply" in result.reason


def test_a_dead_endpoint_is_not_asked_for_ever(server):
    assert all(isinstance(result, Unread) for result in consult(server, 500, prompts=20))
    assert len(server.requests) == 15


def test_a_server_without_structured_output_is_asked_plainly(server):
    assert consult(server, 400, "B", prompts=2) == [Reply("B", 0.0)] * 2
    assert ["response_format" in request for request in server.requests] == [True, False, False]


def test_the_key_is_sent_and_never_shown(server, monkeypatch):
    monkeypatch.setenv(llm.KEY_VARIABLE, "made-up-secret")
    with pytest.raises(InputError, match=llm.KEY_VARIABLE) as refusal:
        consult(server, 401)
    assert server.keys == ["Bearer made-up-secret"]
    assert "secret" not in str(refusal.value) + consult(server, 500)[0].reason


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
    server.script = [GOOD, 500]
    status, answers = answer(server, tmp_path, demo_index, "--reader", "llm")
    assert (status, answers[1]["answer"]) == (1, None)
    assert "reader_failed" in answers[1]["flags"]
    server.script, server.requests = [GOOD], []
    status, answers = answer(server, tmp_path, demo_index, "--reader", "llm")
    assert (status, [a["answer"] for a in answers], len(server.requests)) == (0, ["B", "B"], 1)


def test_a_blank_is_answered_in_words_and_never_by_prose():
    plan = plan_of("最長的河是（　　）。", (), type=QuestionType.FILL_IN)
    assert understand(plan, '{"answer": "濁水溪", "confidence": 0.5}') == Reply("濁水溪", 0.5)
    assert understand(plan, "我不知道") is None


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

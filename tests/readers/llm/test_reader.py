import pytest

from pipeline.errors import InputError
from pipeline.readers.base import Reply, Unread
from pipeline.readers.llm import reader as llm
from pipeline.readers.llm.limits import Limits
from pipeline.readers.llm.server import KEY_VARIABLE
from tests.builders import prompt_of
from tests.readers.llm.endpoint import GOOD, HANG, completion, endpoint, refusal


def consult(server, *script, prompts=1, **limits):
    server.script = list(script)
    reader = llm.LanguageModelReader(server.url, "small", Limits(**limits))
    return reader.score([prompt_of()] * prompts)


def test_rate_limits_and_unusable_replies_are_retried_within_bounds(server):
    assert consult(server, 429, "no idea", GOOD) == [Reply("B", 0.9)]
    assert server.pauses == [30]
    assert "濁水溪是最長的河。" in server.requests[0]["messages"][1]["content"]


def test_a_time_out_is_flagged(server, caplog):
    [result] = consult(server, HANG, timeout=0.05)
    assert "did not reply" in result.reason
    assert caplog.text.count("one at a time") == 1


def test_a_dead_endpoint_is_not_asked_for_ever(server):
    assert all(isinstance(result, Unread) for result in consult(server, 500, prompts=20))
    assert len(server.requests) == 15


def test_a_server_without_structured_output_is_asked_plainly(server):
    assert consult(server, 400, "B", prompts=2) == [Reply("B", 0.0)] * 2
    assert ["response_format" in request for request in server.requests] == [True, False, False]


def test_the_key_is_sent_and_never_shown(server, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "made-up-secret")
    with pytest.raises(InputError, match=KEY_VARIABLE) as refused:
        consult(server, 401)
    assert server.keys == ["Bearer made-up-secret"]
    assert "secret" not in str(refused.value) + consult(server, 500)[0].reason


def test_a_server_that_comes_back_is_asked_again(server, monkeypatch):
    server.script, reader = [500], llm.LanguageModelReader(server.url, "small")
    assert "Not sent" in reader.score([prompt_of()] * 6)[-1].reason
    server.script, later = [GOOD], llm.monotonic() + 60
    monkeypatch.setattr(llm, "monotonic", lambda: later)
    assert reader.score([prompt_of()]) == [Reply("B", 0.9)]


@pytest.mark.parametrize("text", [f"<think>Perhaps {GOOD}", f"Perhaps {GOOD}", GOOD, None])
def test_a_reply_cut_off_by_the_limit_is_no_answer(server, text):
    [result] = consult(server, completion(text, finish_reason="length"), max_tokens=77)
    assert "77 tokens" in result.reason and result.reason.settings == ("llm_max_tokens",)
    assert [request["max_tokens"] for request in server.requests] == [77]


def reasoning_model(request):
    if "max_tokens" in request:
        return refusal("Use 'max_completion_tokens' instead.", "max_tokens")
    if "temperature" in request:
        return refusal("Only the default (1) value is supported.", "temperature")
    if "logprobs" in request or "top_logprobs" in request:
        return refusal("You are not allowed to request logprobs from this model", status=403)
    return GOOD


def test_a_reasoning_model_is_asked_in_its_own_way_from_then_on(server):
    assert consult(server, reasoning_model, prompts=3, max_tokens=900) == [Reply("B", 0.9)] * 3
    assert len(server.requests) == 3 + 3
    assert server.requests[-1]["max_completion_tokens"] == 900
    assert "response_format" in server.requests[-1]


def test_a_refusal_that_names_nothing_costs_only_the_field_at_fault(server):
    def without_logprobs(request):
        return refusal("Bad request") if "logprobs" in request else GOOD

    assert consult(server, without_logprobs, prompts=2) == [Reply("B", 0.9)] * 2
    assert "response_format" in server.requests[-1] and len(server.requests) == 3 + 1


def test_one_bad_question_changes_nothing_for_the_next(server):
    first, second = consult(server, *[refusal("Too long")] * 4, GOOD, prompts=2)
    assert ("Too long" in first.reason, second) == (True, Reply("B", 0.9))
    assert {"logprobs", "response_format"} <= server.requests[-1].keys()


@pytest.mark.parametrize(
    "reply",
    [
        refusal("out of memory"),
        (400, [{"error": {"message": "out of memory"}}]),
        (500, {"error": "out of memory"}),
        (422, {"detail": "out of memory"}),
        (502, "out\n of \x1bmemory"),
        (200, {"error": {"message": "out of memory"}}),
    ],
)
def test_the_servers_own_message_is_shown(server, reply):
    [result] = consult(server, reply)
    assert '"out of memory"' in result.reason and "「out of memory」" in result.reason.chinese


def test_an_unknown_model_stops_the_run(server):
    with pytest.raises(InputError, match=r"does not serve small.*try pulling it first"):
        consult(server, refusal("try pulling it first", status=404))


def test_a_proxy_is_not_used_for_a_local_model(server, monkeypatch):
    with endpoint() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        consult(server, GOOD)
    assert (len(server.requests), proxy.requests) == (1, [])

import pytest

from pipeline.readers.base import Reply
from pipeline.readers.llm.chances import with_chances
from pipeline.readers.llm.dialogue import understand
from pipeline.records import QuestionType
from tests.builders import plan_of
from tests.readers.llm.endpoint import GOOD, logprobs

OPENING = ('{"', "answer", '":', ' "')


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (GOOD, Reply("B", 0.9)),
        (f"<think>A or {{C}}?</think>```json\n{GOOD}\n```", Reply("B", 0.9)),
        (f'Perhaps {{"answer": "A"}}. No.</think>{GOOD}', Reply("B", 0.9)),
        ("Is it A?\n</think>\n\nB", Reply("B", 0.0)),
        ('<think>Perhaps {"answer": "A", "confidence": 0.95}, or', None),
        ('<think>Hm.</think><think>Perhaps {"answer": "A"}', None),
        ('<think>{"answer": "A"}</think>', None),
        ('{"answer": "B", "support": "[textbook] 河很長。"}', Reply("B", 0.0, "河很長。")),
        ('{"answer": "B", "support": null}', Reply("B", 0.0)),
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


def test_a_blank_is_answered_in_words_and_never_by_prose():
    plan = plan_of("最長的河是（　　）。", (), type=QuestionType.FILL_IN)
    assert understand(plan, '{"answer": "濁水溪", "confidence": 0.5}') == Reply("濁水溪", 0.5)
    assert understand(plan, "我不知道") is None


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ((*OPENING, {"B": 0.6, "A": 0.3, "C": 0.1}, '"}'), (0.3, 0.6, 0.1)),
        (('{"answer', {'":"B': 0.6, '":"A': 0.3, '":"C': 0.1}, '"}'), (0.3, 0.6, 0.1)),
        (("答案", "：", {"B": 0.2, " B": 0.1, "The": 0.5, "A": 0.1, "c": 0.1}), (0.2, 0.6, 0.2)),
        ((*OPENING, {"B": 0.7}, '"}'), (0.15, 0.7, 0.15)),
        ((*OPENING, {"B": 0.001, "河": 0.9}, '"}'), (1 / 3, 1 / 3, 1 / 3)),
        (
            (*OPENING, "B", '"}', "</think>", *OPENING, {"B": 0.5, "A": 0.4, "C": 0.1}, '"B"}'),
            (0.4, 0.5, 0.1),
        ),
    ],
)
def test_confidence_is_the_letters_share_of_the_probability(tokens, expected):
    reply = with_chances(plan_of(), Reply("B", 0.99), logprobs(*tokens))
    assert (reply.measured, reply.confidence) == (True, pytest.approx(expected[1]))
    assert reply.chances == pytest.approx(expected)


def test_true_and_false_may_be_words():
    plan = plan_of("對。", (), type=QuestionType.TRUE_FALSE)
    written = logprobs(*OPENING, {"false": 0.6, "F": 0.2, "T": 0.2}, '"}')
    assert with_chances(plan, Reply("F", 0.0), written).chances == pytest.approx((0.2, 0.8))


def test_several_letters_are_as_likely_as_writing_them_and_stopping():
    # Under a grammar, llama.cpp gives the chances that punctuation would have had without one.
    closing = {'",': 0.05, ".": 0.75, "C": 0.2}
    written = logprobs(*OPENING, {"A": 0.5}, {"B": 0.5}, closing)
    reply = with_chances(plan_of(type=QuestionType.MULTIPLE), Reply("AB", 1.0), written)
    assert reply.confidence == pytest.approx(0.5 * 0.5 * 0.8)


@pytest.mark.parametrize(
    "written",
    [None, {"content": None}, {"content": []}, {"tokens": ["B"]}, logprobs(*OPENING, "A", '"}')],
)
def test_without_the_letters_probability_the_models_word_stands(written):
    assert with_chances(plan_of(), Reply("B", 0.9), written) == Reply("B", 0.9)

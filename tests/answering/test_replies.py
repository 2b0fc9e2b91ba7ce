from dataclasses import replace
from types import SimpleNamespace

import pytest

from pipeline.answering.answerer import Answerer
from pipeline.answering.replies import find_quote
from pipeline.evidence.sources import GoldEvidence
from pipeline.readers.base import Reply
from pipeline.records import Basis, Item, Question, QuestionType, Verdict
from tests.builders import LEXICAL, RIVERS, cite

LONGEST, WINDING = "最長的河是濁水溪。", "它從高山蜿蜒而下，沒有別的溪流比得上。"
CHOICE = Question("1", "最長的河是哪一條？", RIVERS)
BLANK = Question("1", "最長的河是（　　）。", type=QuestionType.FILL_IN)


def answered(question, reply):
    reader = SimpleNamespace(batch_size=1, workers=1, room=lambda *_: 999, score=lambda _: [reply])
    gold = GoldEvidence([Item(question, evidence=(LONGEST + WINDING,))])
    [answer] = Answerer(replace(LEXICAL, reader=reader), gold).answer([question])
    return answer, [citation.support for citation in answer.evidence if citation.support]


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        (WINDING, WINDING),
        ("它从高山蜿蜒而下,没有别的溪流比得上", WINDING),
        ("沒有別的溪流比得上", WINDING),
        ("是濁水溪。它從高山", LONGEST + WINDING),
        ("最長的河是淡水河。", None),
        (f"{LONGEST}它有兩百公里。", None),
        ("濁水溪", None),
        ("。", None),
    ],
)
def test_a_quote_is_found_as_its_author_wrote_it(quote, expected):
    found = find_quote([cite("山很高。"), cite(LONGEST + WINDING)], quote)
    assert (found and found[1]) == expected


@pytest.mark.parametrize(
    ("question", "answer", "place", "verdict"),
    [
        (CHOICE, "B", 1, Verdict.SUPPORTED),
        (replace(CHOICE, stem="下列何者不是最長的河？"), "A", 0, Verdict.CONTRADICTED),
        (Question("1", "淡水河最長。", type=QuestionType.TRUE_FALSE), "F", 0, Verdict.CONTRADICTED),
        (
            Question("1", "濁水溪不是最短。", type=QuestionType.TRUE_FALSE),
            "T",
            0,
            Verdict.SUPPORTED,
        ),
        (BLANK, "西螺溪", 0, Verdict.SUPPORTED),
    ],
)
def test_a_true_quote_is_the_marked_sentence(question, answer, place, verdict):
    made, marked = answered(question, Reply(answer, 0.9, WINDING))
    assert (marked, made.basis) == ([WINDING], Basis.TEXTBOOK)
    assert (made.judgments[place].verdict, made.judgments[place].support) == (verdict, WINDING)


@pytest.mark.parametrize(("question", "answer"), [(CHOICE, "B"), (BLANK, "濁水溪")])
def test_word_overlap_marks_the_sentence_where_it_agrees(question, answer):
    assert answered(question, Reply(answer, 0.9, "濁水溪有兩百公里長。"))[1] == [LONGEST]


@pytest.mark.parametrize("quote", ["", "最長的河是淡水河。"])
@pytest.mark.parametrize(("question", "answer"), [(CHOICE, "A"), (BLANK, "淡水河")])
def test_an_answer_that_nothing_vouches_for_does_not_rest_on_the_book(question, answer, quote):
    made, marked = answered(question, Reply(answer, 0.9, quote))
    assert (made.answer, marked, made.basis) == (answer, [], Basis.GENERAL_KNOWLEDGE)
    assert {judgment.verdict for judgment in made.judgments} == {Verdict.NOT_STATED}

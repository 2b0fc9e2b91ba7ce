from dataclasses import replace

import pytest

from pipeline.checking.keys import review
from pipeline.checking.records import Finding
from pipeline.records import Basis, Flag, QuestionType, Source, Verdict
from tests.checking.made import (
    PARAGRAPH,
    SENTENCE,
    answered,
    audit,
    check,
    choice,
    judged,
    marks,
    statement,
)

YES, NO, SILENT = map(judged, Verdict)
FROM_MEMORY = {"basis": Basis.GENERAL_KNOWLEDGE, "evidence": (), "judgments": (SILENT,) * 4}


def test_a_confirmed_key_has_no_finding_and_an_explanation():
    checked = check(choice(), answered())
    assert (checked.remarks, checked.answer.flags) == ((), ())
    assert checked.doubt < 0.01
    assert [(one.text, one.passage) for one in checked.explanation] == [(SENTENCE, PARAGRAPH)]


@pytest.mark.parametrize(
    ("item", "answer", "keyed", "stated"),
    [
        (choice("C"), answered(), ["高屏溪"], ["濁水溪"]),
        (statement("島上最長的河是高屏溪。"), answered("F", letters="TF"), ["高屏溪"], ["濁水溪"]),
        (statement("濁水溪是最長的河。", "F"), answered("T", letters="TF"), ["×"], []),
        (
            choice("高屏溪", "最長的河是（　　）。", (), type=QuestionType.FILL_IN),
            answered("濁水溪", letters="", judgments=(YES,)),
            ["高屏溪"],
            ["濁水溪"],
        ),
        (
            choice("B", "何者不是最長的河？", ("高屏溪", "濁水溪")),
            answered("A", letters="AB", negated=True, judgments=(NO, YES)),
            ["濁水溪"],
            ["濁水溪"],
        ),
    ],
)
def test_a_contradicted_key_shows_both_sides_with_the_conflict_marked(item, answer, keyed, stated):
    checked = check(item, answer)
    assert checked.findings == (Finding.KEY_CONTRADICTED,)
    assert [marks(quote.pieces) for quote in checked.remarks[0].quotes] == [keyed, stated]
    assert checked.answer.flags == review(item, answer).flags == (Flag.DISAGREES_WITH_KEY,)


def test_a_combination_marks_the_item_that_the_key_leaves_out():
    item = choice("A", "哪些是大河？甲、淡水河 乙、濁水溪 丙、愛河", ("甲丙", "甲乙", "乙丙"))
    [remark] = check(item, answered(letters="ABC")).remarks
    assert [marks(quote.pieces) for quote in remark.quotes] == [["甲丙"], ["濁水溪"]]


def test_what_the_book_does_not_say_is_not_held_against_the_key():
    checked = check(choice("A"), answered(**FROM_MEMORY))
    assert (checked.findings, checked.answer.flags) == ((Finding.KEY_NOT_STATED,), ())
    assert checked.doubt < 0.5 and not checked.explanation


def test_wikipedia_is_not_called_the_book_and_explains_nothing():
    article = replace(PARAGRAPH, source=Source.WIKIPEDIA)
    answer = answered(passage=article, basis=Basis.WIKIPEDIA)
    assert check(choice("B"), answer).findings == (Finding.KEY_NOT_STATED,)
    disputed = check(choice("A"), answer)
    assert disputed.remarks[0].words.startswith("Wikipedia contradicts")
    assert not disputed.explanation


def test_a_second_option_is_found_unless_the_key_allows_it():
    both = answered("B", 0.5, judgments=(NO, YES, YES, SILENT))
    [remark] = check(choice("B"), both).remarks
    assert remark.finding is Finding.SEVERAL_RIGHT and "(C) 高屏溪" in remark.words
    assert not check(choice("B/C"), both).findings
    every = choice("D", options=("淡水河", "濁水溪", "高屏溪", "以上皆是"))
    assert not check(every, answered("D", judgments=(YES,) * 4)).findings
    assert not check(choice("BC", type=QuestionType.MULTIPLE), replace(both, answer="BC")).findings


def test_a_negated_question_has_a_second_answer_where_two_options_are_false():
    item = choice("B", "下列何者不是河川？")
    assert not check(item, answered(negated=True, judgments=(YES, NO, YES, YES))).findings
    two = answered(negated=True, judgments=(YES, NO, NO, YES))
    assert check(item, two).findings == (Finding.SEVERAL_RIGHT,)


def test_a_question_without_a_key_is_answered_and_says_so():
    checked = check(choice(None), answered())
    assert (checked.findings, checked.doubt) == ((), 0)
    assert "no key" in checked.remarks[0].words and "(B) 濁水溪" in checked.remarks[0].words.chinese
    assert "voided" in check(choice(""), answered()).remarks[0].words


def test_the_bank_is_ordered_by_doubt():
    cases = {
        "confirmed": ("B", answered()),
        "unstated": ("B", answered(**FROM_MEMORY)),
        "contradicted": ("A", answered()),
        "leaning": ("A", answered(confidence=0.7)),
    }
    pairs = [(choice(key, name, name=name), answer) for name, (key, answer) in cases.items()]
    order = [one.item.question.id for one in audit(*pairs).by_doubt]
    assert order == ["contradicted", "leaning", "unstated", "confirmed"]

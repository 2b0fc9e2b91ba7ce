from dataclasses import replace

from pipeline.checking.auditor import Scope
from pipeline.checking.records import Finding
from pipeline.records import Citation
from tests.builders import RARITY
from tests.checking.made import PARAGRAPH, answered, audit, choice

REVIEW = replace(PARAGRAPH, document="L9", title="複習")
UNTESTED = replace(REVIEW, text="玉山最高。", number=2)
BOOK = {"L2": [PARAGRAPH], "L9": [REVIEW, UNTESTED]}


def set_on(lesson, within):
    scope = Scope({lesson}, lambda questions: [within] * len(questions), RARITY)
    return audit((choice(), answered()), book=BOOK, scope=scope)


def test_evidence_in_another_lesson_is_out_of_scope_even_if_the_answer_can_be_guessed():
    guessed = answered(
        evidence=(Citation(UNTESTED, "玉山最高。", 0.1, "玉山最高。"),), judgments=()
    )
    [checked] = set_on("L9", guessed).checked
    assert checked.findings == (Finding.OUT_OF_SCOPE,) and "河川" in checked.remarks[0].words
    assert not set_on("L2", guessed).checked[0].findings


def test_what_a_chosen_lesson_also_says_is_in_scope_and_covers_that_lesson():
    made = set_on("L9", answered(passage=REVIEW))
    assert not made.checked[0].findings
    assert [(c.lesson, c.questions, c.tested, c.untested) for c in made.coverage] == [
        ("L9", ("1",), 1, (UNTESTED,))
    ]

"""Basis, judgments and the marked sentence, from scores and weights that are set by hand."""

import pytest

from pipeline.answering.deciding import decide
from pipeline.evidence.computed import Operation, Reckoning
from pipeline.readers.base import Prompt
from pipeline.records import Basis, Flag, Passage, QuestionType, Source, Verdict
from pipeline.selection.decision import Method
from tests.builders import RIVERS, cite, plan_of, prompt_of, signs_of
from tests.selection.weights import HAND_SET

SUPPORTED, CONTRADICTED, NOT_STATED = Verdict
YES, NO, SILENT = (6, 0), (0, 6), (-6, -6)
LONGEST = "最長的河是濁水溪。"
STATEMENT = {"options": (), "type": QuestionType.TRUE_FALSE}


def answer(prompt, *logits, **more):
    signs = signs_of(prompt, *logits, **more)
    return decide(HAND_SET, signs, signs.scores, Method.DEFAULT)


def judged(made):
    return [(judgment.verdict, judgment.support) for judgment in made.judgments]


def marked(made):
    return [citation.support for citation in made.evidence if citation.support]


def test_each_option_has_its_verdict_and_only_a_stated_one_a_sentence():
    made = answer(prompt_of(evidence=f"島上多山。{LONGEST}"), -5, 5, -5, verdicts=[NO, YES, SILENT])
    assert judged(made) == [(CONTRADICTED, LONGEST), (SUPPORTED, LONGEST), (NOT_STATED, "")]
    assert (made.basis, marked(made), made.flags) == (Basis.TEXTBOOK, [LONGEST], ())


def test_a_negated_question_marks_the_sentence_that_contradicts_its_answer():
    options = ["東村在海邊", "西村種茶", "南村有溫泉"]
    prompt = prompt_of("下列敘述何者錯誤？", options, "東村在海邊。西村種稻。南村有溫泉。")
    made = answer(prompt, 5, -5, 5, verdicts=[YES, NO, YES])
    assert (made.answer, marked(made)) == ("B", ["西村種稻。"])
    assert judged(made)[0] == (SUPPORTED, "東村在海邊。")


@pytest.mark.parametrize(
    ("stem", "truth", "verdict"),
    [("最長的河是濁水溪。", "T", SUPPORTED), ("最長的河不是濁水溪。", "F", CONTRADICTED)],
)
def test_a_statement_is_judged_as_it_was_written(stem, truth, verdict):
    made = answer(prompt_of(stem, evidence=LONGEST, **STATEMENT), 5, verdicts=[YES])
    assert (made.answer, judged(made)) == (truth, [(verdict, LONGEST)])


def test_catch_alls_and_combinations_are_judged_by_their_parts():
    prompt = prompt_of(options=[*RIVERS[:2], "以上皆是", "以上皆非"], evidence=LONGEST)
    made = answer(prompt, -5, 5, 0, 0, 0, verdicts=[NO, YES, SILENT, SILENT, SILENT])
    assert [verdict for verdict, _ in judged(made)[2:]] == [CONTRADICTED, CONTRADICTED]
    prompt = prompt_of(
        "哪些在南部？甲、臺南 乙、基隆 丙、屏東", ["甲乙", "甲丙"], "臺南和屏東在南部。"
    )
    made = answer(prompt, 5, -5, 5, verdicts=[YES, NO, YES])
    assert [verdict for verdict, _ in judged(made)] == [CONTRADICTED, SUPPORTED]


def test_where_the_evidence_is_silent_nothing_is_marked_or_judged():
    made = answer(Prompt(plan_of(), (cite(LONGEST, relevance=0.1),)), -5, 5, -5)
    assert (made.basis, marked(made)) == (Basis.GENERAL_KNOWLEDGE, [])
    assert judged(made) == [(NOT_STATED, "")] * 3
    assert made.flags == (Flag.NOT_COVERED,)


def test_where_a_hint_gives_the_answer_its_rivals_are_judged_too():
    made = answer(
        Prompt(plan_of(), (cite(LONGEST, relevance=0.48),)), -5, 5, -5, verdicts=[NO, YES, NO]
    )
    assert made.judgments[1].supported < 0.5
    assert [verdict for verdict, _ in judged(made)] == [CONTRADICTED, SUPPORTED, CONTRADICTED]


@pytest.mark.parametrize(
    ("source", "basis"),
    [(Source.WIKIPEDIA, Basis.WIKIPEDIA), (Source.EXAM, Basis.PASSAGE), (Source.GOLD, "textbook")],
)
def test_the_basis_is_where_the_deciding_sentence_stands(source, basis):
    made = answer(Prompt(plan_of(), (cite("島上多山。"), cite(LONGEST, source))), -5, 5, -5)
    assert made.basis == basis


def test_a_computation_cites_the_sentences_that_it_used():
    other = Passage(Source.TEXTBOOK, "other", "高屏溪長171公里。濁水溪長187公里。")
    grounds = ((other, "濁水溪長187公里。"), (other, "高屏溪長171公里。"))
    computed = [Reckoning(at == 1, 0.9, Operation.EXTREME, grounds) for at in range(3)]
    made = answer(prompt_of(evidence="河川很多。"), 1, 0, 1, reckonings=computed)
    assert (made.answer, marked(made)) == ("B", ["濁水溪長187公里。"])
    assert "高屏溪長171公里。" in [citation.text for citation in made.evidence]


@pytest.mark.parametrize(("logit", "verdict"), [(1, NOT_STATED), (4, SUPPORTED)])
def test_a_second_option_is_called_supported_only_when_that_is_sure(logit, verdict):
    made = answer(prompt_of(), logit, 9, -5, verdicts=[(logit, -6), YES, NO])
    assert (made.answer, made.judgments[0].verdict) == ("B", verdict)


def test_asked_which_is_wrong_all_are_right_can_win_beside_all_are_wrong():
    options = ["東村在海邊", "西村種稻", "以上皆正確", "以上皆錯誤"]
    prompt = prompt_of("下列敘述何者錯誤？", options, "東村在海邊。西村種稻。")
    assert answer(prompt, 5, 5, 0, 0, 5).answer == "C"


def test_a_method_that_overlooks_a_negation_claims_no_evidence():
    prompt = prompt_of(evidence=LONGEST, negated=True)
    signs = signs_of(prompt, -5, 5, -5, verdicts=[NO, YES, NO])
    made = decide(HAND_SET, signs, signs.scores, Method.BERT_MC)
    assert (made.answer, marked(made), judged(made)) == ("B", [], [(NOT_STATED, "")] * 3)


@pytest.mark.parametrize(
    ("stem", "options"),
    [
        ("製茶的順序為何？", ["採葉→萎凋→殺青", "萎凋→採葉→殺青"]),
        ("依先後排列：甲、採葉 乙、萎凋 丙、殺青", ["甲乙丙", "乙甲丙"]),
    ],
)
def test_an_order_that_was_not_computed_is_flagged(stem, options):
    assert Flag.ORDERING in answer(prompt_of(stem, options, "村民種茶。"), 1, 0).flags

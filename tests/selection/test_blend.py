import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.evidence.computed import Operation, Reckoning
from pipeline.records import LETTERS, QuestionType, Rule
from pipeline.selection.blend import select_blended
from tests.builders import RIVERS, prompt_of, signs_of
from tests.selection.weights import HAND_SET

LOGIT = st.floats(-30, 30)


def decide(prompt, *logits, **more):
    return select_blended(HAND_SET, signs_of(prompt, *logits, **more))


@given(
    st.permutations([*RIVERS, "曾文溪", "以上皆是", "以上皆非"]),
    st.integers(2, 6),
    st.booleans(),
    st.lists(LOGIT, min_size=7, max_size=7),
)
def test_scores_are_probabilities_and_the_answer_is_the_likeliest(options, n, negated, logits):
    prompt = prompt_of(options=options[:n], negated=negated)
    decision = decide(prompt, *logits[: len(prompt.candidates)])
    assert len(decision.scores) == n
    assert sum(decision.scores) == pytest.approx(1)
    chosen = decision.scores[LETTERS.index(decision.answer)]
    assert decision.confidence == chosen == max(decision.scores)


@given(st.permutations(range(3)), st.lists(LOGIT, min_size=3, max_size=3))
def test_the_order_of_options_changes_nothing(order, logits):
    straight = decide(prompt_of(), *logits).scores
    shuffled = decide(prompt_of(options=[RIVERS[at] for at in order]), *(logits[a] for a in order))
    assert shuffled.scores == pytest.approx([straight[at] for at in order])


@given(LOGIT, st.sampled_from(["", "玉山是最高的山。", "玉山不是最高的山。"]))
def test_negating_a_statement_flips_the_answer(logit, evidence):
    answers = {
        decide(prompt_of(stem, (), evidence, type=QuestionType.TRUE_FALSE), logit).answer
        for stem in ("玉山是最高的山。", "玉山不是最高的山。")
    }
    assert answers == {"T", "F"}


def test_a_claim_that_the_evidence_denies_is_false_however_well_it_overlaps():
    prompt = prompt_of(
        "遊客可以餵食獼猴。", (), "遊客不可以餵食獼猴。", type=QuestionType.TRUE_FALSE
    )
    assert decide(prompt, 5.0).answer == "F"


def test_a_negated_question_takes_the_option_that_does_not_hold():
    decision = decide(prompt_of(evidence="有淡水河和濁水溪。", negated=True), 2, 2, -2)
    assert (decision.answer, decision.rule) == ("C", Rule.NEGATION)


def test_all_of_the_above_loses_to_one_clear_leader():
    options = (*RIVERS, "以上皆是")
    together = decide(prompt_of(options=options, evidence="、".join(RIVERS)), 2, 2, 2, 4, 4)
    assert (together.answer, together.rule) == ("D", Rule.ALL_OF_THE_ABOVE)
    assert decide(prompt_of(options=options), -4, 4, -4, -4, -4).answer == "B"


def test_none_of_the_above_needs_evidence_against_the_others():
    options, low = (*RIVERS, "以上皆非"), (-5, -5, -5, 0, -5)
    refuted = decide(prompt_of(options=options, evidence="最長的河是長江。"), *low)
    assert (refuted.answer, refuted.rule) == ("D", Rule.NONE_OF_THE_ABOVE)
    assert decide(prompt_of(options=options, evidence=""), *low).scores[3] < 0.35


@pytest.mark.parametrize(
    ("operation", "holds", "logit", "answer"),
    [
        (Operation.MATCH, False, 3, "F"),
        (Operation.MATCH, True, -3, "F"),
        (Operation.COMPARISON, True, -3, "T"),
    ],
)
def test_a_right_number_alone_does_not_make_a_statement_true(operation, holds, logit, answer):
    prompt = prompt_of("橋長五十公尺。", (), "橋長60公尺。", type=QuestionType.TRUE_FALSE)
    assert decide(prompt, logit, reckonings=[Reckoning(holds, 1, operation, ())]).answer == answer


def test_of_two_options_in_one_sentence_the_nearer_to_the_stem_wins():
    evidence = "濁水溪是最長的河川，高屏溪則是流域面積最大的河川。"
    for stem, answer in (("哪一條最長？", "B"), ("哪一條的流域面積最大？", "C")):
        assert decide(prompt_of(stem, evidence=evidence), 0, 0, 0).answer == answer

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.planning.catch_all import Role
from pipeline.records import Flag
from pipeline.selection.calibration import UNADJUSTED
from pipeline.selection.confidence import with_confidence
from pipeline.selection.decision import choose, most_likely, softmax
from tests.builders import plan_of


def decision(*logits):
    chances = softmax(logits)
    return choose(most_likely(chances), chances, Role.ORDINARY, negated=False)


@given(st.lists(st.floats(-30, 30), min_size=3, max_size=3), st.floats(-3, 3), st.floats(-9, 9))
def test_the_answer_stays_the_likeliest_whatever_the_weights(logits, lead, bias):
    made = decision(*logits)
    adjusted = with_confidence({"lead": lead, "bias": bias}, plan_of(), 1.0, made)
    assert sum(adjusted.scores) == pytest.approx(1)
    assert replace(adjusted, scores=made.scores, confidence=made.confidence) == made
    assert adjusted.confidence == adjusted.scores["ABC".index(made.answer)] == max(adjusted.scores)


def test_only_a_question_that_needs_a_figure_loses_the_figures_share():
    weights, made = {**UNADJUSTED, "figure_lead": -0.9}, decision(0, 4, 0)
    plain, pictured = (
        with_confidence(weights, plan_of(flags=flags), 1.0, made).confidence
        for flags in ((), (Flag.NEEDS_FIGURE,))
    )
    assert plain == pytest.approx(made.confidence)
    assert 1 / 3 < pictured < 0.5

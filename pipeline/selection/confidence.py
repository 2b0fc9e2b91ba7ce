"""From a decision's own chance to the chance that it is right, given the kind of question."""

from __future__ import annotations

import math
from dataclasses import replace

from pipeline.planning.plan import Form, Plan
from pipeline.records import Flag
from pipeline.selection.blend import SPEAKS
from pipeline.selection.calibration import Weights, logit
from pipeline.selection.decision import Decision, sigmoid, to_logit
from pipeline.selection.features import Features

_USUAL_LENGTH = 50


def confidence_features(plan: Plan, speaking: float, decision: Decision) -> Features:
    """Most say how much of the decision's lead over a guess is to be believed."""
    question, several = plan.question, plan.form is Form.EACH_OPTION
    answers = 2 ** len(plan.ordinary) - 1 if several else len(decision.scores) or len(plan.claims)
    chance = to_logit(1 / max(answers, 2))
    lead = to_logit(decision.confidence, limit=12) - chance
    figure, silent = Flag.NEEDS_FIGURE in question.flags, speaking < SPEAKS
    length = len(question.stem) + sum(map(len, question.options))
    return {
        "lead": lead,
        "silent_lead": lead * silent,
        "doubted_lead": lead * (1 - speaking) * (not silent),
        "long_lead": lead * math.log(min(max(length / _USUAL_LENGTH, 1), 4)),
        "figure_lead": lead * figure,
        "several_lead": lead * several,
        "statement_lead": lead * (plan.form is Form.STATEMENT),
        "chance": chance,
        "figure": float(figure),
        "several": float(several),
        "bias": 1.0,
    }


def with_confidence(weights: Weights, plan: Plan, speaking: float, decision: Decision) -> Decision:
    """The answer stays, and stays the likeliest; the other options share what it gives up."""
    confidence = sigmoid(logit(weights, confidence_features(plan, speaking, decision)))
    if plan.form in (Form.EACH_OPTION, Form.BLANK):
        return replace(decision, confidence=confidence)
    place = plan.letters.index(decision.answer)
    others = [max(score, 1e-12) * (at != place) for at, score in enumerate(decision.scores)]
    shares = [other / math.fsum(others) for other in others]
    confidence = max(confidence, max(shares) / (1 + max(shares)) + 1e-9)
    scores = [(1 - confidence) * share for share in shares]
    scores[place] = confidence
    return replace(decision, scores=tuple(scores), confidence=confidence)

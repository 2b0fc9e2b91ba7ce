"""The default selector: the reader blended with overlap and precedents, as probabilities."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form
from pipeline.planning.statements import affirm
from pipeline.readers.base import Prompt, Scores
from pipeline.selection.calibration import Calibration, Weights, logit
from pipeline.selection.decision import (
    Decision,
    choose,
    from_judgments,
    most_likely,
    role_when_none_is_right,
    softmax,
)
from pipeline.selection.features import (
    Features,
    all_features,
    candidate_features,
    coverage,
    judgment_features,
    none_features,
)
from pipeline.text.folding import sentences
from pipeline.text.overlap import Wanted, terms_of

# `holds` is fitted where one option in four holds. This moves its prior to one in two.
_TO_EVEN_ODDS = math.log(3)
_SAME_CLAIM = 0.8
_PLAIN_READING = 0.9


def select_blended(calibration: Calibration, prompt: Prompt, scores: Scores) -> Decision:
    plan = prompt.plan
    rows, covered = candidate_features(prompt, scores), coverage(prompt)
    if plan.form is Form.STATEMENT:
        [holds] = judge(calibration.statement, rows, covered)
        denied = _is_denied(plan.claims[0], prompt)
        return from_judgments(plan, [-abs(holds) if denied else holds], plan.negated)
    judgments = judge(calibration.holds, rows, covered)
    if plan.form not in (Form.CHOICE, Form.ORDER):
        return from_judgments(plan, [holds + _TO_EVEN_ODDS for holds in judgments], plan.negated)

    # Each catch-all option's odds are against "one of the ordinary options is the answer".
    logits = {Role.ORDINARY: 0.0}
    if Role.ALL in plan.roles and not plan.negated:
        logits[Role.ALL] = logit(calibration.all_of_the_above, all_features(plan, scores, rows))
    if none := role_when_none_is_right(plan):
        if plan.negated:  # three options in four hold, and the one that does not is right
            judgments = [-(holds + 2 * _TO_EVEN_ODDS) for holds in judgments]
        logits[none] = logit(calibration.none_of_the_above, none_features(judgments, covered))
    shares = dict(zip(logits, softmax(list(logits.values())), strict=True))

    among = iter(_among_ordinary(calibration.choice, rows, covered, plan.negated))
    chances = [
        shares.get(role, 0.0)
        * (next(among) if role is Role.ORDINARY else 1 / plan.roles.count(role))
        for role in plan.roles
    ]
    place = most_likely(chances)
    return choose(place, chances, plan.roles[place], plan.negated)


def judge(weights: Weights, rows: Sequence[Features], covered: float) -> list[float]:
    return [logit(weights, judgment_features(row, covered)) for row in rows]


def _among_ordinary(
    weights: Weights, rows: Sequence[Features], covered: float, negated: bool
) -> list[float]:
    """Precedents are unchecked, so they never overturn what the evidence says plainly."""
    sign = -1 if negated else 1
    reading = {name: weight for name, weight in weights.items() if "precedent" not in name}
    blended, read = (softmax([sign * logit(w, row) for row in rows]) for w in (weights, reading))
    plain = covered * max(read) >= _PLAIN_READING
    return read if plain and most_likely(read) != most_likely(blended) else blended


def _is_denied(claim: str, prompt: Prompt) -> bool:
    """Whether the evidence has the claim only in the negative, which overlap takes for support."""
    wanted = Wanted(terms_of(claim))
    matches = [
        flipped
        for citation in prompt.evidence
        for affirmed, flipped in map(affirm, sentences(citation.text))
        if wanted.share_in(terms_of(affirmed)) >= _SAME_CLAIM
    ]
    return bool(matches) and all(matches)

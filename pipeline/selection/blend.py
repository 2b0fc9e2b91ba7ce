"""The default selector. Where the evidence speaks it alone decides; elsewhere, so does memory."""

from __future__ import annotations

from collections.abc import Sequence

from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form
from pipeline.records import Rule
from pipeline.selection.calibration import TO_EVEN_ODDS, Calibration, Selectors, logit
from pipeline.selection.decision import (
    Decision,
    choose,
    from_judgments,
    most_likely,
    role_when_none_is_right,
    sigmoid,
    softmax,
)
from pipeline.selection.features import Features
from pipeline.selection.signs import Signs

SPEAKS = 0.5
# Above this the evidence is on the subject, though it more likely than not leaves the answer open.
_ON_THE_SUBJECT = 0.17
_DECISIVE = 0.9


def chance_of_speaking(calibration: Calibration, signs: Signs) -> float:
    """The chance that the evidence settles the question."""
    if not signs.prompt.evidence:
        return 0.0
    statement = signs.plan.form is Form.STATEMENT
    weights = calibration.speaks_of_statement if statement else calibration.speaks
    return sigmoid(logit(weights, signs.speaking))


def select_blended(calibration: Calibration, signs: Signs) -> Decision:
    if signs.plan.form is Form.BLANK:
        # The last row stands for "the key is none of these spans".
        *chances, _ = softmax([logit(calibration.blank, row) for row in (*signs.of_fillings(), {})])
        place = most_likely(chances)
        return Decision(signs.plan.candidates[place], (), chances[place], Rule.FILL_IN)
    read = _select(calibration.reading, signs, signs.read)
    speaking = chance_of_speaking(calibration, signs)
    if speaking >= SPEAKS or (_hints(signs, speaking) and read.confidence >= _DECISIVE):
        return read
    recalled = _select(calibration.recalling, signs, signs.recalled)
    return read if is_read(calibration, signs, speaking, recalled.answer) else recalled


def is_read(calibration: Calibration, signs: Signs, speaking: float, answer: str) -> bool:
    """Whether the answer rests on the evidence: that speaks, or hints and gives the same one."""
    if speaking >= SPEAKS or signs.plan.form is Form.BLANK:
        return True
    return (
        _hints(signs, speaking) and _select(calibration.reading, signs, signs.read).answer == answer
    )


def _hints(signs: Signs, speaking: float) -> bool:
    # Half of all statements would agree with a hint by chance.
    return speaking >= _ON_THE_SUBJECT and signs.plan.form is not Form.STATEMENT


def holding_logits(selectors: Selectors, signs: Signs, rows: Sequence[Features]) -> list[float]:
    """For each ordinary candidate, the logit that it holds, judged on its own."""
    match signs.plan.form:
        case Form.STATEMENT:
            weights = selectors.statement
        case Form.EACH_OPTION | Form.COMBINATION:
            weights = selectors.several
        case _:
            weights = selectors.holds
    return [logit(weights, row) for row in rows]


def rightness_logits(selectors: Selectors, signs: Signs, rows: Sequence[Features]) -> list[float]:
    """For each ordinary option of a single-choice question, the logit that it is the answer."""
    logits = holding_logits(selectors, signs, rows)
    # In a negated question three options in four hold, and the one that does not is right.
    return [-(holds + 2 * TO_EVEN_ODDS) for holds in logits] if signs.plan.negated else logits


def _select(selectors: Selectors, signs: Signs, rows: Sequence[Features]) -> Decision:
    plan = signs.plan
    if plan.form not in (Form.CHOICE, Form.ORDER):
        return from_judgments(plan, holding_logits(selectors, signs, rows), plan.negated)

    # Each catch-all option's odds are against "one of the ordinary options is the answer".
    logits = {Role.ORDINARY: 0.0}
    if Role.ALL in plan.roles and not plan.negated:
        logits[Role.ALL] = logit(selectors.all_of_the_above, signs.of_all(rows))
    if none := role_when_none_is_right(plan):
        right = rightness_logits(selectors, signs, rows)
        logits[none] = logit(selectors.none_of_the_above, signs.of_none(rows, right))
    shares = dict(zip(logits, softmax(list(logits.values())), strict=True))

    sign = -1 if plan.negated else 1
    among = iter(softmax([sign * logit(selectors.choice, row) for row in rows]))
    chances = [
        shares.get(role, 0.0)
        * (next(among) if role is Role.ORDINARY else 1 / plan.roles.count(role))
        for role in plan.roles
    ]
    place = most_likely(chances)
    return choose(place, chances, plan.roles[place], plan.negated)

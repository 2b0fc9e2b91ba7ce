"""What the evidence says of each option, and the sentence that decides an answer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.evidence.computed.reckoning import Ground, Operation
from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, Plan
from pipeline.records import Judgment, Verdict
from pipeline.selection.blend import holding_logits, is_read
from pipeline.selection.calibration import Calibration
from pipeline.selection.decision import Decision, sigmoid
from pipeline.selection.sentences import bearing_sentence
from pipeline.selection.signs import Signs

_OPPOSITE = {Verdict.SUPPORTED: Verdict.CONTRADICTED, Verdict.CONTRADICTED: Verdict.SUPPORTED}
# A second right option is rare, and a misread one is not.
_SURE_AGAINST_THE_ANSWER = 0.85


@dataclass(frozen=True, slots=True)
class Grounds:
    judgments: tuple[Judgment, ...]
    """One for each option, or one for a statement or a blank."""
    deciding: Ground | None


def grounds_of(calibration: Calibration, signs: Signs, speaking: float, made: Decision) -> Grounds:
    plan = signs.plan
    holding = [plan.ordinary.index(place) for place in plan.holding(made.answer)]
    everything = range(len(plan.ordinary))
    # What the answer asserts: that these hold or, for a negated question, that these do not.
    asserted = [at for at in everything if (at in holding) != plan.negated]
    if plan.form is Form.STATEMENT:
        asserted = [0]
    speaks = is_read(calibration, signs, speaking, made.answer)
    common = (
        bearing_sentence(calibration.sentence, signs, holding or everything) if speaks else None
    )
    own_logits = holding_logits(calibration.reading, signs, signs.read)
    claims = []
    for at, own in zip(everything, map(sigmoid, own_logits), strict=True):
        if_it_speaks = _chances(signs, at, own)
        supported, contradicted = (speaking * chance for chance in if_it_speaks)
        if at in asserted:
            # The rivals' scores, too, went into the answer, so it knows more than one claim's own.
            sure = speaking * made.confidence
            if at in holding:
                supported, contradicted = max(supported, sure), min(contradicted, 1 - sure)
            else:
                supported, contradicted = min(supported, 1 - sure), max(contradicted, sure)
            verdict = Verdict.SUPPORTED if at in holding else Verdict.CONTRADICTED
        else:
            # Whether the evidence speaks is settled once, for the answer and its rivals alike.
            verdict = _likeliest(*if_it_speaks)
            against = Verdict.CONTRADICTED if at in holding else Verdict.SUPPORTED
            if verdict is against and max(supported, contradicted) < _SURE_AGAINST_THE_ANSWER:
                verdict = Verdict.NOT_STATED
        judgment = Judgment(Verdict.NOT_STATED, supported, contradicted)
        if common and verdict is not Verdict.NOT_STATED:
            # Where the options are about one thing, what gives the answer also denies the rest.
            alone = (
                verdict is Verdict.SUPPORTED or plan.has_several_subjects or signs.reckonings[at]
            )
            passage, text = (
                alone and bearing_sentence(calibration.sentence, signs, [at])
            ) or common
            judgment = replace(judgment, verdict=verdict, support=text, passage=passage)
        claims.append(judgment)
    lead = max((claims[at] for at in asserted), key=_certainty, default=None)
    deciding = (lead.passage, lead.support) if lead and lead.passage else common
    return Grounds(_by_option(plan, claims, asserted), deciding)


def _chances(signs: Signs, at: int, holds: float) -> tuple[float, float]:
    """Of supported and contradicted, where the evidence speaks. `holds` is the blend's chance."""
    if signs.plan.form is Form.STATEMENT:
        return holds, 1 - holds
    reckoning = signs.reckonings[at]
    if reckoning and reckoning.is_sure:
        if not reckoning.holds:
            return (1 - reckoning.sureness) * holds, reckoning.sureness
        if reckoning.operation is not Operation.MATCH:
            return max(reckoning.sureness, holds), 0.0
    if not signs.verdicts:
        return holds, 0.0
    supported, contradicted, _ = signs.verdicts[at]
    # An option that is true but of something else overlaps well, so both must vouch for it.
    return math.sqrt(supported * holds), min(contradicted, 1 - math.sqrt(supported * holds))


def _likeliest(supported: float, contradicted: float) -> Verdict:
    chances = dict(
        zip(Verdict, (supported, contradicted, 1 - supported - contradicted), strict=True)
    )
    return max(chances, key=chances.__getitem__)


def _certainty(judgment: Judgment) -> float:
    return max(judgment.supported, judgment.contradicted)


def _by_option(plan: Plan, claims: Sequence[Judgment], asserted: list[int]) -> tuple[Judgment, ...]:
    match plan.form:
        case Form.STATEMENT:
            return (_denied(claims[0]) if plan.negated else claims[0],)
        case Form.BLANK:
            return (claims[asserted[0]],)
        case Form.COMBINATION:
            return tuple(
                _together([claims[at] for at in named] or list(map(_denied, claims)))
                for named in plan.choices
            )
    ordinary = iter(claims)
    catch_all = {Role.ALL: _together(claims), Role.NONE: _together(list(map(_denied, claims)))}
    return tuple(catch_all.get(role) or next(ordinary) for role in plan.roles)


def _denied(judgment: Judgment) -> Judgment:
    return replace(
        judgment,
        verdict=_OPPOSITE.get(judgment.verdict, judgment.verdict),
        supported=judgment.contradicted,
        contradicted=judgment.supported,
    )


def _together(parts: Sequence[Judgment]) -> Judgment:
    """Several claims at once hold only as far as the weakest does."""
    order = (Verdict.CONTRADICTED, Verdict.NOT_STATED, Verdict.SUPPORTED)
    return replace(
        min(parts, key=lambda part: (order.index(part.verdict), -_certainty(part))),
        supported=min(part.supported for part in parts),
        contradicted=max(part.contradicted for part in parts),
    )

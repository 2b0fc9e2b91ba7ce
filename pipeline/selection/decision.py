"""A selector's result, and the decisions that follow from judging each candidate on its own."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, Plan
from pipeline.readers.base import Reply
from pipeline.records import LETTERS, Rule

UNSURE_BELOW = 0.7
"""The confidence under which an answer is worth a second look."""


class Method(StrEnum):
    """The paper's six methods, in the order of its Table 6, and ours."""

    BERT_MC = "bert-mc"
    SJS = "sjs"
    SJCS = "sjcs"
    BERT_MC_NEG = "bert-mc+neg"
    BERT_MC_ABV = "bert-mc+abv"
    JJS = "jjs"
    DEFAULT = "default"


@dataclass(frozen=True, slots=True)
class Decision:
    answer: str
    scores: tuple[float, ...]
    confidence: float
    rule: Rule


def softmax(logits: Sequence[float]) -> list[float]:
    top = max(logits)
    odds = [math.exp(logit - top) for logit in logits]
    return [odd / math.fsum(odds) for odd in odds]


def sigmoid(logit: float) -> float:
    return softmax([logit, 0.0])[0]


def to_logit(chance: float, limit: float = 7.0) -> float:
    """Within a limit, so that no certainty outweighs all else."""
    least = sigmoid(-limit)
    chance = min(max(chance, least), 1 - least)
    return math.log(chance / (1 - chance))


def most_likely(chances: Sequence[float]) -> int:
    return max(range(len(chances)), key=chances.__getitem__)


def choose(place: int, chances: Sequence[float], role: Role, negated: bool) -> Decision:
    """Choose one option, naming the rule by what kind of option it is."""
    rules = {Role.ALL: Rule.ALL_OF_THE_ABOVE, Role.NONE: Rule.NONE_OF_THE_ABOVE}
    rule = rules.get(role, Rule.NEGATION if negated else Rule.HIGHEST)
    return Decision(LETTERS[place], tuple(chances), chances[place], rule)


def from_reply(plan: Plan, reply: Reply) -> Decision:
    chosen = tuple(float(letter in reply.answer) for letter in plan.letters)
    return Decision(reply.answer, reply.chances or chosen, reply.confidence, Rule.LANGUAGE_MODEL)


def from_judgments(plan: Plan, holds: Sequence[float], negated: bool) -> Decision:
    """Decide a statement, combination or multiple selection from each candidate's logit."""
    logits = [-logit if negated else logit for logit in holds]
    if plan.form is Form.STATEMENT:
        true = sigmoid(logits[0])
        # On an exact tie the affirmative is false, so that its negation still comes out opposite.
        answer = "T" if (holds[0] > 0) != negated else "F"
        return Decision(answer, (true, 1 - true), max(true, 1 - true), Rule.TRUE_FALSE)
    if plan.form is Form.COMBINATION:
        # The chance that exactly the named items are right is proportional to their joint odds.
        chances = softmax([math.fsum(logits[item] for item in named) for named in plan.choices])
        place = most_likely(chances)
        return Decision(LETTERS[place], tuple(chances), chances[place], Rule.COMBINATION)
    return _each_option(plan, dict(zip(plan.ordinary, map(sigmoid, logits), strict=True)))


def _each_option(plan: Plan, right: dict[int, float]) -> Decision:
    chosen = [place for place, chance in right.items() if chance > 0.5]
    if not chosen and Role.NONE not in plan.roles:
        chosen = [max(right, key=right.__getitem__)]
    confidence = math.prod(p if place in chosen else 1 - p for place, p in right.items())
    catch_all = {
        Role.ALL: math.prod(right.values()),
        Role.NONE: math.prod(1 - chance for chance in right.values()),
    }
    chances = tuple(catch_all.get(role, right.get(at, 0.0)) for at, role in enumerate(plan.roles))
    rule = Rule.EACH_OPTION
    if not chosen:
        chosen, rule = [plan.roles.index(Role.NONE)], Rule.NONE_OF_THE_ABOVE
    elif len(chosen) == len(right) and Role.ALL in plan.roles:
        chosen, rule = [plan.roles.index(Role.ALL)], Rule.ALL_OF_THE_ABOVE
    return Decision("".join(LETTERS[place] for place in chosen), chances, confidence, rule)


def role_when_none_is_right(plan: Plan) -> Role | None:
    """The offered option that says "no ordinary option answers this"."""
    # Asked which is wrong, "all of the above (are right)" says that none is the exception.
    if plan.negated and Role.ALL in plan.roles:
        return Role.ALL
    return Role.NONE if Role.NONE in plan.roles else None

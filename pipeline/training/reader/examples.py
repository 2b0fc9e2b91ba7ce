"""Training examples: a prompt built as inference builds it, and what the key says about it."""

from __future__ import annotations

from dataclasses import dataclass

from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form
from pipeline.readers.base import Prompt
from pipeline.records import LETTERS


@dataclass(frozen=True, slots=True)
class Contest:
    """Candidates that share a softmax, and the place among them of the right one."""

    candidates: tuple[int, ...]
    winner: int


@dataclass(frozen=True, slots=True)
class Example:
    prompt: Prompt
    holds: tuple[bool | None, ...]
    """For each candidate; None where the key does not say."""
    contests: tuple[Contest, ...]
    negated: bool
    """The winner should then score lowest: scores mean "holds", and the selector negates."""


def label(prompt: Prompt, answer: str) -> Example:
    """Spell out what the right answer implies for each candidate."""
    plan = prompt.plan
    holding = plan.holding(answer)
    holds = [at in holding if at in plan.ordinary else None for at in range(len(plan.candidates))]
    if plan.has_catch_all:
        holds[-1] = all(holds[place] for place in plan.ordinary)

    contests = []
    if plan.form in (Form.CHOICE, Form.ORDER):
        winner = LETTERS.index(answer[0])
        contests.append(Contest(tuple(range(len(plan.roles))), winner))
        # Standing in for "none" as well would teach the joined option two opposite meanings.
        if plan.has_catch_all and Role.NONE not in plan.roles:
            contests.append(Contest(tuple(plan.recast), winner))
    return Example(prompt, tuple(holds), tuple(contests), plan.negated)

"""Training examples: a prompt built as inference builds it, and what the key says about it."""

from __future__ import annotations

from dataclasses import dataclass

from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, Plan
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


def label(plan: Plan, prompt: Prompt, answer: str) -> Example:
    """Spell out what the right answer implies for each candidate."""
    if plan.form is Form.STATEMENT:
        return Example(prompt, ((answer == "T") != plan.negated,), (), plan.negated)

    keys = [LETTERS.index(letter) for letter in answer]
    if plan.form is Form.COMBINATION:
        right = set(plan.choices[keys[0]])
    elif any(plan.roles[key] is Role.ALL for key in keys):
        right = set(plan.ordinary)
    else:
        right = set(keys)
    holds: list[bool | None] = [None] * len(plan.candidates)
    for place in plan.ordinary:
        holds[place] = (place in right) != plan.negated
    if plan.has_catch_all:
        holds[-1] = all(holds[place] for place in plan.ordinary)

    contests = []
    if plan.form in (Form.CHOICE, Form.ORDER):
        contests.append(Contest(tuple(range(len(plan.roles))), keys[0]))
        # Standing in for "none" as well would teach the joined option two opposite meanings.
        if plan.has_catch_all and Role.NONE not in plan.roles:
            contests.append(Contest(tuple(plan.recast), keys[0]))
    return Example(prompt, tuple(holds), tuple(contests), plan.negated)

"""Training examples: a prompt built as inference builds it, and what the key says about it."""

from __future__ import annotations

from dataclasses import dataclass

from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, Plan
from pipeline.readers.base import Prompt
from pipeline.records import LETTERS, Item, QuestionType, Verdict

SILENT = frozenset({Verdict.NOT_STATED})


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
    verdicts: tuple[frozenset[Verdict], ...]
    """For each candidate, those that the evidence may give."""
    contests: tuple[Contest, ...]
    negated: bool
    """The winner should then score lowest: scores mean "holds", and the selector negates."""


def has_one_choice(item: Item) -> bool:
    """Of a key "A or B", one would be taught as wrong; and a blank has no options."""
    keyed = item.key is not None and len(item.key.accepted) == 1
    return keyed and item.question.type is not QuestionType.FILL_IN


def label(prompt: Prompt, answer: str, *, stated: bool = False) -> Example:
    """Spell out what the right answer implies. `stated`: the prompt holds the gold evidence."""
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
    verdicts = tuple(
        possible_verdicts(plan, holds[at], stated) if prompt.evidence_for(at) else SILENT
        for at in range(len(holds))
    )
    return Example(prompt, tuple(holds), verdicts, tuple(contests), plan.negated)


def possible_verdicts(plan: Plan, holds: bool | None, stated: bool) -> frozenset[Verdict]:
    """A key tells what is true, and only gold evidence tells that the text says so."""
    if holds is None:
        return frozenset(Verdict)
    verdict = frozenset({Verdict.SUPPORTED if holds else Verdict.CONTRADICTED})
    # A text that answers a question need not mention the other options.
    sure = plan.form is Form.STATEMENT or (holds and not plan.negated)
    return verdict if stated and sure else verdict | SILENT

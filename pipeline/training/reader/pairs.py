"""Questions with the text of their answers, and the terms that GenMC's generator is offered."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields

from pipeline.answering.clues import found_by_stem
from pipeline.evidence.sources import EvidenceSource, GoldEvidence, NoEvidence
from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, Plan, make_plan, with_fillings
from pipeline.readers.base import Prompt
from pipeline.readers.genmc.terms import Term
from pipeline.records import LETTERS, Evidence, Item
from pipeline.training.reader.examples import Example
from pipeline.training.reader.sampling import Exercise, Sampler


def pair_of(item: Item) -> tuple[str, str] | None:
    """The stem and its answer, if the key is one that a clue could give."""
    if not (item.key and item.key.accepted):
        return None
    plan, key = make_plan(item.question), item.key.accepted[0]
    if plan.form is Form.BLANK:
        return plan.stem, key
    if plan.form is Form.CHOICE and plan.topic:
        answer = answer_text(plan, LETTERS.index(key[0]))
        return (plan.topic, answer) if answer else None
    return None


def answer_text(plan: Plan, key: int) -> str:
    """A negated question's key is false, and "all of the above" is empty: neither is a clue."""
    return plan.candidates[key] if plan.roles[key] is Role.ORDINARY and not plan.negated else ""


@dataclass(frozen=True, slots=True)
class WithTerms(Example):
    terms: tuple[Term, ...] = ()
    answer: str = ""
    """Empty where the generator has nothing to learn."""


@dataclass(frozen=True, kw_only=True)
class TermSampler(Sampler):
    terms_for: Callable[[Plan, Sequence[Evidence]], tuple[Term, ...]]
    generator_only: bool

    def can_learn_from(self, exercise: Exercise) -> bool:
        assert isinstance(exercise, Item)
        return bool(pair_of(exercise)) if self.generator_only else super().can_learn_from(exercise)

    def for_training(self, exercise: Exercise, chance: random.Random) -> list[Example]:
        assert isinstance(exercise, Item)
        if not self.generator_only:
            return [self._offered(exercise, one) for one in super().for_training(exercise, chance)]
        plan = make_plan(exercise.question)
        plan = with_fillings(plan, ()) if plan.form is Form.BLANK else plan
        return [self._offered(exercise, Example(Prompt(plan, ()), (), (), (), False))]

    def for_dev(self, item: Item) -> Example:
        return self._offered(item, super().for_dev(item))

    def _offered(self, item: Item, example: Example) -> WithTerms:
        plan, pair = example.prompt.plan, pair_of(item)
        found = found_by_stem(plan, self._source(item, example)) if plan.topic else []
        return WithTerms(
            **{field.name: getattr(example, field.name) for field in fields(example)},
            terms=self.terms_for(plan, found),
            answer=pair[1] if pair else "",
        )

    def _source(self, item: Item, example: Example) -> EvidenceSource:
        if not (self.generator_only or example.prompt.evidence):
            return NoEvidence()
        # Evidence that belongs to no lesson will not be in the index.
        if self.retrieved and (item.lesson or not item.evidence):
            return self.retrieved
        return GoldEvidence([item])

"""Choose the evidence, and the form, in which each question is met in an epoch."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pipeline.evidence.excerpts import excerpt
from pipeline.evidence.sources import EvidenceSource, GoldEvidence
from pipeline.planning.derived import derive_statement
from pipeline.planning.plan import make_plan
from pipeline.readers.base import Prompt
from pipeline.records import Item
from pipeline.training.reader.examples import Example, label

# Users have only retrieved evidence, and it teaches the reader to ignore what does not bear.
_RETRIEVED_SHARE = 0.7
# A common-sense question is a fifth of the length without evidence, and teaches as much.
_COMMON_SENSE_RETRIEVED_SHARE = 0.35
_STATEMENT_SHARE = 0.1


@dataclass(frozen=True, slots=True)
class Sampler:
    room: Callable[[str, Sequence[str]], int]
    budget: int
    retrieved: EvidenceSource | None

    def can_learn_from(self, item: Item) -> bool:
        plan = make_plan(item.question)
        keyed = item.key is not None and len(item.key.accepted) > 0
        return keyed and self.room(plan.stem, plan.candidates) >= 0

    def for_training(self, item: Item, chance: random.Random) -> Example:
        if item.evidence:
            share = _RETRIEVED_SHARE
        elif item.lesson and item.evidence is None:
            share = 1.0
        else:
            share = _COMMON_SENSE_RETRIEVED_SHARE
        if item.lesson and chance.random() < _STATEMENT_SHARE:
            statement = derive_statement(item, chance.random() < 0.5, chance)
            item = statement if statement and self.can_learn_from(statement) else item
        return self._example(item, self.retrieved if chance.random() < share else None)

    def for_dev(self, item: Item) -> Example:
        return self._example(item, self.retrieved)

    def _example(self, item: Item, source: EvidenceSource | None) -> Example:
        assert item.key is not None
        plan = make_plan(item.question)
        hits = (source or GoldEvidence([item])).find(plan)
        evidence = excerpt(plan, hits, min(self.budget, self.room(plan.stem, plan.candidates)))
        return label(Prompt(plan, evidence), item.key.accepted[0])

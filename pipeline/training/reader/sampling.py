"""Choose the evidence, and the form, in which each question is met in an epoch."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pipeline.answering.model import Model
from pipeline.answering.prompting import prompt_for
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.sources import EvidenceSource, GoldEvidence, RetrievedEvidence, Searchable
from pipeline.planning.derived import derive_statement
from pipeline.planning.plan import STATEMENT_STEM, Plan, make_plan
from pipeline.readers.base import Prompt
from pipeline.records import Evidence, Item
from pipeline.text.overlap import Rarity, terms_of
from pipeline.training.reader.contrasts import contrast
from pipeline.training.reader.examples import Example, has_one_choice, label
from pipeline.training.reader.groups import Group

# Users have only retrieved evidence, and it teaches the reader to ignore what does not bear.
_RETRIEVED_SHARE = 0.6
# A common-sense question is a fifth of the length without evidence, and teaches as much.
_COMMON_SENSE_RETRIEVED_SHARE = 0.5
_STATEMENT_SHARE = 0.1
# A passage with this much of a group's text is its source, or another telling of it.
_RETOLD = 0.4

Exercise = Item | Group
Room = Callable[[str, Sequence[str]], int]


@dataclass(frozen=True, slots=True)
class Sampler:
    room: Room
    budget: int
    rarity: Rarity
    retrieved: EvidenceSource | None

    def can_learn_from(self, exercise: Exercise) -> bool:
        if isinstance(exercise, Group):
            claims = (exercise.true_before, exercise.true_after, exercise.not_stated)
            return self.room(exercise.question or STATEMENT_STEM, claims) >= 0
        if not has_one_choice(exercise):
            return False
        plan = make_plan(exercise.question)
        return self.room(plan.stem, plan.candidates) >= 0

    def for_training(self, exercise: Exercise, chance: random.Random) -> list[Example]:
        if isinstance(exercise, Group):
            return contrast(exercise, self._prompt, self._others, chance)
        item = exercise
        if item.evidence:
            share = _RETRIEVED_SHARE
        elif item.lesson and item.evidence is None:
            share = 1.0
        else:
            share = _COMMON_SENSE_RETRIEVED_SHARE
        if item.lesson and chance.random() < _STATEMENT_SHARE:
            statement = derive_statement(item, chance.random() < 0.5, chance)
            item = statement if statement and self.can_learn_from(statement) else item
        return [self._example(item, self.retrieved if chance.random() < share else None)]

    def for_dev(self, item: Item) -> Example:
        return self._example(item, self.retrieved)

    def _example(self, item: Item, source: EvidenceSource | None) -> Example:
        assert item.key is not None
        plan = make_plan(item.question)
        prompt = self._prompt(plan, (source or GoldEvidence([item])).find(plan))
        seen = "".join(citation.text for citation in prompt.evidence)
        stated = holds_gold(seen, item.evidence or ())
        return label(prompt, item.key.accepted[0], stated=stated)

    def _prompt(self, plan: Plan, found: Sequence[Evidence]) -> Prompt:
        budget = min(self.budget, self.room(plan.stem, plan.candidates))
        return prompt_for(self.rarity, plan, found, budget)

    def _others(self, plan: Plan, text: str) -> list[Evidence]:
        wanted = self.rarity.wanted(terms_of(text))
        found = self.retrieved.find(plan) if self.retrieved else []
        return [one for one in found[:6] if wanted.share_in(terms_of(one.passage.text)) < _RETOLD]


def sampler_for(room: Room, budget: int, index: Searchable | None, lexical: Model) -> Sampler:
    """`lexical` finds the evidence."""
    rarity, ranking = lexical.rarity, lexical.calibration.ranking
    retrieved = RetrievedEvidence(index, rarity, ranking) if index else None
    return Sampler(room, budget, rarity, retrieved)

"""What one scored question teaches each part of the calibration."""

from __future__ import annotations

from collections.abc import Iterator

from pipeline.answering.answerer import Reading
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.ranking import FEATURES, describe
from pipeline.evidence.sources import search
from pipeline.index.opened import Index
from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, make_plan
from pipeline.readers.base import Scores
from pipeline.records import Item, Source
from pipeline.selection.blend import judge
from pipeline.selection.calibration import Weights
from pipeline.selection.features import (
    all_features,
    candidate_features,
    coverage,
    judgment_features,
    none_features,
)
from pipeline.text.overlap import Inquiry
from pipeline.training.calibration.log_linear import Case, yes_or_no


def ranking_cases(item: Item, index: Index) -> Iterator[Case]:
    """The last, empty row stands for "no hit is evidence"."""
    plan = make_plan(item.question)
    hits = search(index, Source.TEXTBOOK, plan)
    if hits and item.evidence is not None:
        described = describe(Inquiry(plan.topic, plan.claims), hits)
        rows = [dict(zip(FEATURES, row, strict=True)) for row in described]
        gold = [holds_gold(hit.passage.text, item.evidence) for hit in hits]
        yield Case([*rows, {}], [*gold, not any(gold)])


class Observation:
    """A question that has a key and has been scored."""

    def __init__(self, item: Item, reading: Reading) -> None:
        assert item.key is not None and isinstance(reading.scores, Scores)
        self.item, self.reading = item, reading
        self._plan, self._scores = reading.plan, reading.scores
        self._rows = candidate_features(reading.prompt, self._scores)
        self._covered = coverage(reading.prompt)
        holding = self._plan.holding(item.key.accepted[0])
        self._holds = [place in holding for place in self._plan.ordinary]
        self._plain = self._plan.form is Form.CHOICE and not self._plan.negated

    def choice(self) -> Iterator[Case]:
        sign = -1 if self._plan.negated else 1
        right = [holds != self._plan.negated for holds in self._holds]
        if self._plan.form is Form.CHOICE and sum(right) == 1:
            yield Case([{name: sign * v for name, v in row.items()} for row in self._rows], right)

    def holds(self) -> Iterator[Case]:
        if self._plain and sum(self._holds) == 1:
            yield from self._judgments()

    def statement(self) -> Iterator[Case]:
        if self._plan.form is Form.STATEMENT:
            yield from self._judgments()

    def all_of_the_above(self) -> Iterator[Case]:
        if self._plain and Role.ALL in self._plan.roles:
            yield yes_or_no(all_features(self._plan, self._scores, self._rows), all(self._holds))

    def none_of_the_above(self, holds: Weights) -> Iterator[Case]:
        """Real files have too few of these, so "none" takes the place of each option in turn."""
        if self._plain and sum(self._holds) == 1 and len(self._rows) > 2:
            logits = judge(holds, self._rows, self._covered)
            for place, was_key in enumerate(self._holds):
                rest = logits[:place] + logits[place + 1 :]
                yield yes_or_no(none_features(rest, self._covered), was_key)

    def _judgments(self) -> Iterator[Case]:
        for row, holds in zip(self._rows, self._holds, strict=True):
            yield yes_or_no(judgment_features(row, self._covered), holds)

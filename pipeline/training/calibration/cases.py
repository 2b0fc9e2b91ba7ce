"""What one scored question teaches each part of the calibration."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pipeline.answering.answerer import Reading
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.ranking import FEATURES, describe
from pipeline.evidence.sources import Searchable, textbook_hits
from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, make_plan
from pipeline.records import Item
from pipeline.selection.blend import chance_of_speaking, rightness_logits, select_blended
from pipeline.selection.calibration import Calibration, Selectors
from pipeline.selection.confidence import confidence_features
from pipeline.selection.features import Features
from pipeline.selection.sentences import sentence_features
from pipeline.text.folding import sentences
from pipeline.text.overlap import Rarity
from pipeline.training.calibration.log_linear import Case, yes_or_no


def ranking_cases(item: Item, index: Searchable, rarity: Rarity) -> Iterator[Case]:
    """The last, empty row stands for "no hit is evidence"."""
    plan = make_plan(item.question)
    if item.evidence is not None and (hits := textbook_hits(index, plan)):
        described = describe(rarity.inquiry(plan.topic, plan.claims), hits)
        rows = [dict(zip(FEATURES, row, strict=True)) for row in described]
        gold = [holds_gold(hit.passage.text, item.evidence) for hit in hits]
        yield Case([*rows, {}], [*gold, not any(gold)])


class Observation:
    """A question that has a key and has been read."""

    def __init__(self, item: Item, reading: Reading, fold: int) -> None:
        assert item.key is not None and reading.signs is not None
        self.item, self.reading, self.signs, self.fold = item, reading, reading.signs, fold
        self._plan = reading.plan
        holding = {at for key in item.key.accepted for at in self._plan.holding(key)}
        self._holds = [place in holding for place in self._plan.ordinary]
        self._right = [holds != self._plan.negated for holds in self._holds]
        self._plain = self._plan.form is Form.CHOICE and not self._plan.negated
        claims = [at for at, holds in enumerate(self._holds) if holds] or range(len(self._holds))
        marks = sentence_features(self.signs, claims) if item.evidence else []
        self._sentences = Case(
            [row for _, row in marks], [holds_gold(g[1], item.evidence or ()) for g, _ in marks]
        )
        seen = (text for citation in reading.prompt.evidence for text in sentences(citation.text))
        self._gold_seen = any(holds_gold(text, item.evidence or ()) for text in seen)

    def speaks(self, *, statement: bool) -> Iterator[Case]:
        known = self.item.evidence is not None and self.reading.prompt.evidence
        if known and (self._plan.form is Form.STATEMENT) == statement:
            yield yes_or_no(self.signs.speaking, self._gold_seen)

    def sentence(self) -> Iterator[Case]:
        if any(self._sentences.right) and not all(self._sentences.right):
            yield self._sentences

    def blank(self) -> Iterator[Case]:
        if self._plan.form is Form.BLANK:
            yield Case([*self.signs.of_fillings(), {}], [*self._holds, not any(self._holds)])

    def confidence(self, calibration: Calibration) -> Iterator[Case]:
        made = select_blended(calibration, self.signs)
        row = confidence_features(self._plan, chance_of_speaking(calibration, self.signs), made)
        yield yes_or_no(row, bool(self.item.grade(made.answer)))

    def choice(self, rows: Sequence[Features]) -> Iterator[Case]:
        sign = -1 if self._plan.negated else 1
        if self._plan.form in (Form.CHOICE, Form.ORDER) and sum(self._right) == 1:
            yield Case([{name: sign * v for name, v in row.items()} for row in rows], self._right)

    def holds(self, rows: Sequence[Features]) -> Iterator[Case]:
        if self._plain and sum(self._holds) <= 1:
            # Judged without its rivals, an option gives the softmax head no say.
            alone = (row | {"choice": 0.0, "covered_choice": 0.0} for row in rows)
            yield from map(yes_or_no, alone, self._holds)

    def several(self, rows: Sequence[Features]) -> Iterator[Case]:
        if self._plan.form in (Form.EACH_OPTION, Form.COMBINATION):
            yield from map(yes_or_no, rows, self._holds)

    def statement(self, rows: Sequence[Features]) -> Iterator[Case]:
        if self._plan.form is Form.STATEMENT:
            yield from map(yes_or_no, rows, self._holds)

    def all_of_the_above(self, rows: Sequence[Features]) -> Iterator[Case]:
        if self._plain and Role.ALL in self._plan.roles:
            yield yes_or_no(self.signs.of_all(rows), all(self._holds))

    def none_of_the_above(self, rows: Sequence[Features], selectors: Selectors) -> Iterator[Case]:
        if self._plan.form is Form.CHOICE and Role.NONE in self._plan.roles:
            logits = rightness_logits(selectors, self.signs, rows)
            yield yes_or_no(self.signs.of_none(rows, logits), not any(self._right))
        elif self.reading.prompt.by_claim and Role.NONE not in self._plan.roles:
            # Few questions offer it. These were read as those are, with each claim alone.
            yield from self.none_in_turn(rows, selectors)

    def none_in_turn(self, rows: Sequence[Features], selectors: Selectors) -> Iterator[Case]:
        """As if "none" took the place of each option in turn."""
        if self._plain and sum(self._holds) == 1 and len(rows) > 2:
            logits = rightness_logits(selectors, self.signs, rows)
            for at, was_key in enumerate(self._holds):
                rest = self.signs.of_none(
                    [*rows[:at], *rows[at + 1 :]], logits[:at] + logits[at + 1 :]
                )
                yield yes_or_no(rest, was_key)

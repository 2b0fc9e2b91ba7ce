"""The straight line through a check: answers, then findings, then doubt."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

from pipeline.checking.coverage import coverage
from pipeline.checking.doubt import WRONG_KEYS, any_of, chance_of_wrong_key
from pipeline.checking.duplicates import repeated_options, repeated_questions
from pipeline.checking.grounds import deciding, explanation
from pipeline.checking.keys import about_the_key, review
from pipeline.checking.records import Audit, Change, Checked, Remark
from pipeline.checking.revision import WRONG_KEYS_AFTER_A_CHANGE, Revision, about_the_changes
from pipeline.checking.scope import about_the_scope, outside, says_as_much
from pipeline.index.lessons import Book
from pipeline.planning.plan import Plan, Switches, make_plan
from pipeline.progress import Progress, unwatched
from pipeline.records import Answer, Basis, Item
from pipeline.sequences import spooled
from pipeline.text.overlap import Rarity
from pipeline.words import Words

Answering = Callable[[Sequence[Item]], Iterable[Answer]]


@dataclass(frozen=True, slots=True)
class Scope:
    """The lessons that an exam is set on."""

    lessons: Collection[str]
    answering: Answering
    """Answers from those lessons alone."""
    rarity: Rarity


@dataclass(frozen=True, slots=True)
class Auditor:
    answering: Answering
    """Answers from the whole book."""
    book: Book
    switches: Switches
    scope: Scope | None = None
    revision: Revision | None = None

    def audit(self, items: Sequence[Item], progress: Progress = unwatched) -> Audit:
        reading = progress(items, Words("Answering", "作答中"))
        answers = spooled(made for _, made in zip(reading, self.answering(items), strict=True))
        book = self.book
        if self.scope:
            answers = self._within(self.scope, items, answers, progress)
            book = {name: text for name, text in book.items() if name in self.scope.lessons}
        twins = repeated_questions(items)
        checked = spooled(
            self._check(item, answers[at], twins.get(at))
            for at, item in enumerate(progress(items, Words("Checking", "檢查中")))
        )
        return Audit(checked, tuple(coverage(book, checked)))

    def _check(self, item: Item, answer: Answer, twin: Remark | None) -> Checked:
        plan = make_plan(item.question, self.switches)
        changes = self._changes(item, plan, answer)
        remarks = (
            *about_the_key(item, plan, answer),
            *about_the_changes(changes),
            *about_the_scope(answer, self.scope.lessons if self.scope else ()),
            *repeated_options(item.question),
            *filter(None, [twin]),
        )
        prior = WRONG_KEYS_AFTER_A_CHANGE if changes else WRONG_KEYS
        doubt = any_of([chance_of_wrong_key(item, answer, prior), *(r.doubt for r in remarks)])
        return Checked(
            item, review(item, answer), doubt, remarks, tuple(changes), tuple(explanation(answer))
        )

    def _changes(self, item: Item, plan: Plan, answer: Answer) -> list[Change]:
        if self.revision is None or answer.basis is Basis.PASSAGE:
            return []
        key = item.key.accepted[0] if item.key and item.key.accepted else answer.answer
        in_the_book = deciding(answer) if answer.basis is Basis.TEXTBOOK else None
        return self.revision.changes(plan, key, in_the_book)

    def _within(
        self, scope: Scope, items: Sequence[Item], answers: Sequence[Answer], progress: Progress
    ) -> Sequence[Answer]:
        """A book repeats itself, so what was answered from elsewhere is asked of the lessons."""
        strayed = [bool(outside(answer, scope.lessons)) for answer in answers]
        strays = spooled(compress(items, strayed))
        step = Words("Answering from the chosen lessons", "依所選的範圍作答中")
        again = iter(spooled(zip(progress(strays, step), scope.answering(strays), strict=True)))

        def better(anywhere: Answer) -> Answer:
            item, within = next(again)
            plan = make_plan(item.question, self.switches)
            return within if says_as_much(scope.rarity, plan, within, anywhere) else anywhere

        pairs = zip(answers, strayed, strict=True)
        return spooled(better(answer) if stray else answer for answer, stray in pairs)

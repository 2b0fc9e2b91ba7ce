"""Checking a bank."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from pipeline.checking.auditor import Auditor, Scope
from pipeline.checking.editions import Editions
from pipeline.checking.records import Audit
from pipeline.checking.revision import Revision
from pipeline.engine.paperwork import is_index
from pipeline.engine.parts import Parts
from pipeline.engine.running import running
from pipeline.errors import InputError
from pipeline.index.lessons import Book, lessons_named, lessons_of
from pipeline.index.opened import Index
from pipeline.index.shelf import Shelf
from pipeline.progress import Progress, unwatched
from pipeline.records import Item, Source
from pipeline.reports.checks.banks import Bank
from pipeline.reports.checks.files import write_audit
from pipeline.reports.presentation import name_of
from pipeline.words import Words


class Checking(Parts):
    def check(
        self,
        items: Sequence[Item],
        output: Path | None = None,
        *,
        inputs: Sequence[Path] = (),
        banks: Sequence[Bank] = (),
        shelf: Shelf | None = None,
        previous: Shelf | None = None,
        progress: Progress = unwatched,
    ) -> Audit:
        """With `output`, also write the report, resumably, with the own columns of `banks`.

        `shelf` and `previous` take the place of the configured editions.
        """
        given = self.configuration
        if given.evidence != "retrieved":
            raise InputError(
                Words(
                    "A bank is checked against a book, so its evidence must be retrieved.",
                    "檢查題庫要對照課本，因此必須使用檢索到的依據。",
                    ("evidence",),
                )
            )
        if output:
            self.check_answer_file(output, inputs)
        with running(self, output, shelf) as run, ExitStack() as stack:
            book = lessons_of(shelf or self.shelf)
            lessons = lessons_named(book, given.lessons)
            previous = previous or stack.enter_context(self._previous_edition())
            revision = self._revision(previous, book) if previous else None
            within = partial(run.answer, lessons=lessons)
            scope = Scope(lessons, within, self.model.rarity) if lessons else None
            auditor = Auditor(run.answer, book, self.settings.switches, scope, revision)
            audit = auditor.audit(items, progress)
            if output:
                name = name_of(bank.path for bank in banks)
                write_audit(output, audit, self.presentation(name), banks)
        return audit

    def _revision(self, previous: Shelf, book: Book) -> Revision:
        old = lessons_of(previous)
        if not (old and book):
            raise InputError(
                Words(
                    "Two editions can be compared only if the lessons of both can be listed.",
                    "新舊兩個版本都要有可以列出的課文，才能比較。",
                    ("previous", "textbooks"),
                )
            )
        editions = Editions(*([p for text in one.values() for p in text] for one in (old, book)))
        return Revision(editions, self.retrieval(previous, [Source.TEXTBOOK]), self.model.rarity)

    @contextmanager
    def _previous_edition(self) -> Iterator[Index | None]:
        from pipeline.index.build import cached_index

        given = self.configuration
        if not given.previous:
            yield None
            return
        indexed = len(given.previous) == 1 and is_index(given.previous[0])
        folder = (
            given.previous[0] if indexed else cached_index(given.previous, encoding=given.encoding)
        )
        with Index(folder) as index:
            yield index

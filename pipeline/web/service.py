"""What the page can ask for: changes to the library, and answers. The model is loaded once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory

from pipeline.engine import Engine
from pipeline.index.opened import Index
from pipeline.records import Answer, Item
from pipeline.reports.answers.lessons import Lessons, lessons_around
from pipeline.web.jobs import Job, Jobs, Progress
from pipeline.web.library import Holdings, Library
from pipeline.web.storage import open_library
from pipeline.web.uploads import Upload

# More than one, so that a long exam does not hold up a short one.
_EXAMS_AT_ONCE = 4


@dataclass(frozen=True, slots=True)
class Answered:
    pairs: Sequence[tuple[Item, Answer]]
    lessons: Lessons


class Service:
    def __init__(self, engine: Engine, library: Library) -> None:
        engine.load(shelf=False)
        self.engine, self.library = engine, library
        self.builds: Jobs[Holdings] = Jobs(1)
        self.exams: Jobs[Answered] = Jobs(_EXAMS_AT_ONCE)

    @classmethod
    def open(cls, engine: Engine) -> Service:
        """With the stored uploads that belong to the engine's index."""
        if given := engine.configuration.index:
            Index(given).close()  # A wrong folder is reported now, not at the first question.
        return cls(engine, open_library(given))

    def add(self, uploads: Sequence[Upload], scratch: TemporaryDirectory[str]) -> Job[Holdings]:
        """`scratch` holds the uploads, and is removed when the job ends."""

        def work(progress: Progress) -> Holdings:
            with scratch:
                self.library.add(uploads, progress.report)
            return self.library.holdings()

        return self.builds.start(work)

    def remove(self, book: str) -> Job[Holdings]:
        def work(progress: Progress) -> Holdings:
            self.library.remove(book, progress.report)
            return self.library.holdings()

        return self.builds.start(work)

    def answer(self, items: Sequence[Item]) -> Job[Answered]:
        return self.exams.start(partial(self._answer, items))

    def stop(self) -> None:
        self.exams.stop()
        self.builds.stop()

    def _answer(self, items: Sequence[Item], progress: Progress) -> Answered:
        with self.library.snapshot() as shelf:
            pairs = self.engine.answer(items, shelf=shelf, progress=progress.counting)
            return Answered(pairs, lessons_around(pairs, shelf.lesson_of))

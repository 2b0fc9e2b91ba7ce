"""The slow work that the page asks for, as jobs. The model is loaded once."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.engine import Engine
from pipeline.errors import InputError
from pipeline.index.opened import Index
from pipeline.progress import Status
from pipeline.records import Item
from pipeline.web.bookcase import Bookcase, Listing
from pipeline.web.jobs import Job, Jobs, Progress
from pipeline.web.results import Answered, Audited, Result, Task
from pipeline.web.storage import open_library, open_store
from pipeline.web.work.saved import SavedExam
from pipeline.web.work.store import Store
from pipeline.words import Words

# More than one, so that a long exam does not hold up a short one.
_EXAMS_AT_ONCE = 4
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Demo:
    lessons: Path
    exam: Path


@dataclass(frozen=True, slots=True)
class Order:
    task: Task
    items: Sequence[Item]
    lessons: tuple[str, ...] = ()
    escalate: bool = False
    """Whether the language model may be sent the unsure questions."""


class Service:
    def __init__(self, engine: Engine, bookcase: Bookcase, store: Store, demo: Demo) -> None:
        engine.load(shelf=False)
        bookcase.refresh(_log.debug)
        store.erase_expired()
        self.engine, self.bookcase, self.store, self.demo = engine, bookcase, store, demo
        self.builds: Jobs[Listing] = Jobs(1)
        self.exams: Jobs[Result] = Jobs(_EXAMS_AT_ONCE)
        # These save what they make, and give the id of the exam.
        self.readings: Jobs[str] = Jobs(_EXAMS_AT_ONCE)
        self.saved_exams: Jobs[str] = Jobs(_EXAMS_AT_ONCE)
        self._queues = (self.readings, self.saved_exams, self.exams, self.builds)

    @classmethod
    def open(cls, engine: Engine, demo: Demo) -> Service:
        """With the saved work, and the stored uploads that belong to the engine's index."""
        if given := engine.configuration.index:
            Index(given).close()  # A wrong folder is reported now, not at the first question.
        return cls(engine, Bookcase(open_library(given)), open_store(), demo)

    def change_books(self, change: Callable[[Status], None]) -> Job[Listing]:
        def work(progress: Progress) -> Listing:
            change(progress.report)
            return self.bookcase.listing()

        return self.builds.start(work)

    def read(self, reading: Callable[[Status], str]) -> Job[str]:
        return self.readings.start(lambda progress: reading(progress.report))

    def start(self, order: Order) -> Job[Result]:
        return self.exams.start(lambda progress: self._carry_out(order, progress))

    def start_saved(self, exam: SavedExam, task: Task, *, escalate: bool) -> Job[str]:
        """The result is saved with the exam."""
        order = Order(task, exam.items, exam.lessons, escalate)

        def work(progress: Progress) -> str:
            inputs = self.inputs_of(exam, task)
            result = self._carry_out(order, progress)
            with self.store.exam(exam.id) as stored:
                stored.keep_result(task, inputs, result)
            return exam.id

        return self.saved_exams.start(work, exam.id)

    def inputs_of(self, exam: SavedExam, task: Task) -> str:
        """A digest of all that the result would be made from now."""
        books = self.bookcase
        compared = books.previous.fingerprints() if task is Task.CHECK else []
        inputs = exam.items, exam.lessons, books.current.fingerprints(), compared
        return hashlib.sha256(ascii(inputs).encode()).hexdigest()

    def job(self, job: str) -> Job[Any] | None:
        return next((found for jobs in self._queues if (found := jobs.find(job))), None)

    def stop(self) -> None:
        for jobs in self._queues:
            jobs.stop()

    def _carry_out(self, order: Order, progress: Progress) -> Result:
        if order.escalate and not self.engine.configuration.escalate:
            raise InputError(
                Words(
                    "No language model was named when the server started.",
                    "程式啟動時沒有指定語言模型。",
                    ("llm_url", "llm_model"),
                )
            )
        engine = self.engine.varied(lessons=order.lessons, escalate=order.escalate)
        with ExitStack() as opened:
            shelf = opened.enter_context(self.bookcase.current.snapshot())
            if order.task is Task.ANSWERS:
                pairs = engine.answer(order.items, shelf=shelf, progress=progress.counting)
                return Answered.of(pairs, shelf.lesson_of)
            older = self.bookcase.previous
            previous = opened.enter_context(older.snapshot()) if older.fingerprints() else None
            return Audited(
                engine.check(
                    order.items, shelf=shelf, previous=previous, progress=progress.counting
                )
            )

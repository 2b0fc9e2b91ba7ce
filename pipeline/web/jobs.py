"""Work that outlasts a request, with its progress."""

from __future__ import annotations

import logging
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

from pipeline.errors import TextbookQAError, from_the_system
from pipeline.words import NOTHING, Words

T = TypeVar("T")

UNEXPECTED = Words(
    "Something unexpected went wrong; the server's terminal has the details.",
    "發生非預期的錯誤，詳情請看啟動程式的視窗。",
)
_MOST_UNFINISHED = 100
_FINISHED_KEPT = 50
_log = logging.getLogger(__name__)


class BusyError(TextbookQAError):
    """Too many jobs are waiting."""


@dataclass(slots=True)
class Progress:
    """A job writes it, and requests read it."""

    step: Words = NOTHING
    done: int = 0
    total: int = 0
    stopping: bool = False

    def report(self, step: Words = NOTHING, done: int = 0, total: int = 0) -> None:
        if self.stopping:
            raise TextbookQAError(Words("The server was stopped.", "伺服器已停止。"))
        self.step, self.done, self.total = step, done, total

    def counting(self, things: Sequence[T], step: Words) -> Iterator[T]:
        for done, thing in enumerate(things):
            self.report(step, done, len(things))
            yield thing


@dataclass(frozen=True, slots=True)
class Job(Generic[T]):
    id: str
    progress: Progress
    outcome: Future[T]
    """It fails only with a TextbookQAError."""
    subject: str = ""


class Jobs(Generic[T]):
    """A queue of one kind of work, which remembers its latest results."""

    def __init__(self, workers: int) -> None:
        self._pool = ThreadPoolExecutor(workers)
        self._jobs: dict[str, Job[T]] = {}
        self._lock = threading.Lock()

    def start(self, work: Callable[[Progress], T], subject: str = "") -> Job[T]:
        with self._lock:
            finished = [job.id for job in self._jobs.values() if job.outcome.done()]
            if len(self._jobs) - len(finished) >= _MOST_UNFINISHED:
                raise BusyError(
                    Words(
                        f"{_MOST_UNFINISHED} jobs are waiting.",
                        f"已有 {_MOST_UNFINISHED} 件工作在等候。",
                    ),
                    remedy=Words("Try again later.", "請稍後再試。"),
                )
            for old in finished[:-_FINISHED_KEPT]:
                del self._jobs[old]
            progress = Progress()
            outcome = self._pool.submit(_run, work, progress)
            job = Job(secrets.token_hex(12), progress, outcome, subject)
            self._jobs[job.id] = job
        return job

    def find(self, job: str) -> Job[T] | None:
        return self._jobs.get(job)

    def unfinished(self, subject: str = "") -> Job[T] | None:
        """The latest job about `subject` that has not ended."""
        with self._lock:
            about = [job for job in self._jobs.values() if job.subject == subject]
        return next((job for job in reversed(about) if not job.outcome.done()), None)

    def stop(self) -> None:
        """End each job at its next report of progress, and wait for that."""
        with self._lock:
            for job in self._jobs.values():
                job.progress.stopping = True
        self._pool.shutdown()


def _run(work: Callable[[Progress], T], progress: Progress) -> T:
    try:
        return work(progress)
    except TextbookQAError:
        raise
    except OSError as error:
        raise from_the_system(error, named=False) from error
    except Exception as error:
        _log.exception("A job failed.")
        raise TextbookQAError(UNEXPECTED) from error

"""Where a job's answers come from: its journal, this process or a cluster, and a language model."""

from __future__ import annotations

import logging
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.answering.deciding import abstention
from pipeline.answering.escalation import escalated
from pipeline.answering.journal import Journal, journal_beside, packed, unpacked
from pipeline.answering.resuming import KeptAnswers
from pipeline.configuration import LANGUAGE_MODEL, LOCAL, Configuration
from pipeline.engine import fingerprints
from pipeline.engine.parts import Parts
from pipeline.index.shelf import Shelf
from pipeline.models.loading import around
from pipeline.planning.plan import make_plan
from pipeline.readers.base import Unread
from pipeline.records import Answer, Flag, Item
from pipeline.sequences import batches, spooled
from pipeline.words import Words

if TYPE_CHECKING:
    from pipeline.cluster.connection import Cluster

_HELD_AT_ONCE = 1_000
_CORES_FOR_THREADS, _WORTH_A_CLUSTER = 4, 2_000
_FATAL = Unread(
    Words("Each worker that read this question died.", "讀到這一題的工作程序都異常結束了。")
)
_log = logging.getLogger(__name__)


@contextmanager
def running(parts: Parts, output: Path | None, shelf: Shelf | None = None) -> Iterator[Run]:
    """Write `output` inside the block: until it ends, the results are kept for resuming.

    `shelf` takes the place of the configured one. No worker could open it, nor a later run.
    """
    with ExitStack() as stack:
        journal = stack.enter_context(journal_beside(output)) if output and not shelf else None
        cluster = None if shelf else stack.enter_context(_cluster(parts.configuration))
        yield Run(parts, shelf, journal, cluster)


@dataclass(frozen=True, slots=True)
class Run:
    parts: Parts
    shelf: Shelf | None
    journal: Journal | None
    cluster: Cluster | None

    def answer(self, items: Sequence[Item], lessons: Collection[str] = ()) -> Iterator[Answer]:
        """In order. With the ids of `lessons`, evidence is retrieved from those alone."""
        given = self.parts.configuration
        items = spooled(_as_posed(item, gold=given.evidence == "gold") for item in items)
        answers = self._first_answers(items, lessons)
        return self._escalated(items, lessons, answers) if given.escalate else answers

    def _first_answers(self, items: Sequence[Item], lessons: Collection[str]) -> Iterator[Answer]:
        answering = self._on_the_cluster if self.cluster else self._here
        if self.journal is None:
            return answering(lessons, None, items, len(items))
        parts = self.parts
        causes = (
            fingerprints.of_the_program(parts),
            fingerprints.of_the_model(parts),
            fingerprints.of_the_evidence(parts),
            parts.settings,
            parts.configuration.clues,
            sorted(lessons),
        )
        kept = KeptAnswers(self.journal, causes)
        return kept.resumed(items, partial(answering, lessons, kept))

    def _here(
        self, lessons: Collection[str], kept: KeptAnswers | None, items: Iterable[Item], count: int
    ) -> Iterator[Answer]:
        parts = self.parts
        _suggest_a_cluster(parts.configuration, count)
        for batch in batches(items, _HELD_AT_ONCE):
            source = parts.evidence(batch, lessons, self.shelf)
            answerer = parts.answerer_of(parts.model, source, self.journal)
            answers = answerer.answer(item.question for item in batch)
            for item, answer in zip(batch, answers, strict=True):
                if kept and Flag.READER_FAILED not in answer.flags:
                    kept.keep([item], [packed(answer)])
                yield answer

    def _on_the_cluster(
        self, lessons: Collection[str], kept: KeptAnswers | None, items: Iterable[Item], count: int
    ) -> Iterator[Answer]:
        from pipeline.cluster.dispatch import Dispatch
        from pipeline.engine.worker import answer_batch, job_of

        assert self.cluster
        work = partial(answer_batch, job_of(self.parts), lessons)
        dispatch = Dispatch(self.cluster, work, kept.keep if kept else lambda *_: None)
        for item, answer in dispatch.results(items, count):
            if answer:
                yield unpacked(answer, Answer)
                continue
            if self.journal:
                self.journal.incomplete = True
            yield abstention(make_plan(item.question, self.parts.settings.switches), _FATAL)

    def _escalated(
        self, items: Sequence[Item], lessons: Collection[str], answers: Iterator[Answer]
    ) -> Iterator[Answer]:
        """Always from this process, so that one limit bounds the requests and the key stays."""
        parts = self.parts
        model = around(parts.language_model)
        for batch in batches(items, _HELD_AT_ONCE):
            yield from escalated(
                [item.question for item in batch],
                islice(answers, len(batch)),
                parts.answerer_of(model, parts.evidence(batch, lessons, self.shelf), self.journal),
                parts.configuration.escalate_below,
            )


def _as_posed(item: Item, *, gold: bool) -> Item:
    """Without its key, or anything else that its answer must not depend on."""
    question = replace(item.question, figures=())
    return Item(question, lesson=item.lesson, evidence=item.evidence) if gold else Item(question)


def _cluster(given: Configuration) -> AbstractContextManager[Cluster | None]:
    if given.cluster is None:
        return nullcontext()
    if given.reader == LANGUAGE_MODEL:
        _log.warning(
            Words(
                "The cluster is not used: the language model's server does the reading.",
                "不使用叢集：作答的是語言模型的伺服器。",
                ("llm_requests",),
            )
        )
        return nullcontext()
    from pipeline.cluster.connection import cluster_at, cluster_here

    return cluster_here(given.workers) if given.cluster == LOCAL else cluster_at(given.cluster)


def _suggest_a_cluster(given: Configuration, questions: int) -> None:
    many = questions >= _WORTH_A_CLUSTER and (os.cpu_count() or 1) > _CORES_FOR_THREADS
    if many and given.reader != LANGUAGE_MODEL:
        _log.info(
            Words(
                "One process cannot use all of these cores; a local cluster would be faster.",
                "單一程序無法用到這部電腦所有的核心，使用本機叢集會更快。",
                ("cluster",),
            )
        )

"""Answering exams."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from pipeline.checking.keys import reviewed
from pipeline.engine.parts import Parts
from pipeline.engine.running import running
from pipeline.errors import InputError
from pipeline.index.lessons import lessons_named, lessons_of
from pipeline.index.shelf import Shelf
from pipeline.progress import Progress, unwatched
from pipeline.records import Answer, Item
from pipeline.reports.answers.files import write_answers
from pipeline.words import NOTHING, Words

Receiver = Callable[[Item, Answer], None]

_log = logging.getLogger(__name__)


class Answering(Parts):
    def answer(
        self, items: Sequence[Item], *, shelf: Shelf | None = None, progress: Progress = unwatched
    ) -> list[tuple[Item, Answer]]:
        """`shelf` takes the place of the configured one."""
        with running(self, None, shelf) as run:
            answers = run.answer(items, self._lessons_for(items, shelf))
            return list(reviewed(progress(items, NOTHING), answers))

    def answer_each(
        self,
        items: Sequence[Item],
        receive: Receiver,
        output: Path | None = None,
        *,
        inputs: Sequence[Path] = (),
        name: str = "",
        progress: Progress = unwatched,
    ) -> None:
        """Hand on each answer as it is made, and keep none.

        With `output`, also write the answers, resumably. `inputs` are where `items` are from.
        """
        if output:
            self.check_answer_file(output, inputs)
        with running(self, output) as run:
            answers = run.answer(items, self._lessons_for(items, None))
            answered = reviewed(progress(items, NOTHING), answers)
            if output:
                write_answers(
                    output,
                    _passing(receive, answered),
                    lambda cited: self.shelf.lesson_of(cited),
                    self.presentation(name),
                )
            else:
                for pair in answered:
                    receive(*pair)

    def _lessons_for(self, items: Sequence[Item], shelf: Shelf | None) -> frozenset[str]:
        """The ids of the chosen lessons, once it is sure that there is evidence to be had."""
        given = self.configuration
        if given.evidence == "gold":
            _check_gold(items)
        self.load(shelf=given.evidence == "retrieved" and shelf is None)
        if not given.lessons:
            return frozenset()
        return lessons_named(lessons_of(shelf or self.shelf), given.lessons)


def _passing(
    receive: Receiver, answered: Iterable[tuple[Item, Answer]]
) -> Iterator[tuple[Item, Answer]]:
    for pair in answered:
        receive(*pair)
        yield pair


def _check_gold(items: Sequence[Item]) -> None:
    if all(item.evidence is None for item in items):
        raise InputError(
            Words(
                "No question has an `evidence` field.", "沒有任何題目標註了依據（evidence 欄位）。"
            ),
            remedy=Words("Use retrieved evidence.", "請改用檢索到的依據。", ("evidence",)),
        )
    if lacking := sum(not item.evidence for item in items):
        _log.warning(
            Words(
                f"{lacking} questions have no gold evidence and are read without any.",
                f"有 {lacking} 題沒有標註依據，將在沒有依據的情況下作答。",
            )
        )

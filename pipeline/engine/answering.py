"""Answering exams."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.checking.keys import reviewed
from pipeline.engine.parts import Parts
from pipeline.index.shelf import Shelf
from pipeline.progress import Progress, unwatched
from pipeline.records import Answer, Item
from pipeline.reports.answers.files import write_answers
from pipeline.words import NOTHING

if TYPE_CHECKING:
    pass


class Answering(Parts):
    def answer(
        self,
        items: Sequence[Item],
        output: Path | None = None,
        *,
        inputs: Sequence[Path] = (),
        name: str = "",
        shelf: Shelf | None = None,
        progress: Progress = unwatched,
    ) -> list[tuple[Item, Answer]]:
        """With `output`, also write the answers, resumably. `inputs` are where `items` are from."""
        if output:
            self.check_answer_file(output, inputs)
        with self.answering(self.evidence(items, shelf), output) as answerer:
            answers = answerer.answer([item.question for item in items])
            answered = list(reviewed(progress(items, NOTHING), answers))
            if output:
                write_answers(
                    output,
                    answered,
                    lambda cited: (shelf or self.shelf).lesson_of(cited),
                    self.presentation(name),
                )
        return answered

"""Pass only the questions that one reader is unsure of to a second."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pipeline.answering.answerer import Answerer
from pipeline.records import Answer, Flag, Question


@dataclass(frozen=True, slots=True)
class Escalation:
    first: Answerer
    second: Answerer
    below: float

    def answer(self, questions: Sequence[Question]) -> Iterator[Answer]:
        for question, answer in zip(questions, self.first.answer(questions), strict=True):
            sure = answer.answer is not None and answer.confidence >= self.below
            yield answer if sure else self._second_opinion(question, answer)

    def _second_opinion(self, question: Question, unsure: Answer) -> Answer:
        [answer] = self.second.answer([question])
        if Flag.READER_FAILED not in answer.flags:
            return answer
        return replace(
            unsure,
            flags=(*unsure.flags, Flag.READER_FAILED),
            reason=f"{answer.reason} The first reader's result stands. {unsure.reason}".strip(),
        )

"""Pass only the questions that one reader is unsure of to a second."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, tee

from pipeline.answering.answerer import Answerer
from pipeline.errors import TextbookQAError
from pipeline.records import Answer, Flag, Question
from pipeline.words import NOTHING, Words, joined

_FIRST_STANDS = Words("The first reader's result stands.", "沿用第一個模型的結果。")


def escalated(
    questions: Sequence[Question], answers: Iterable[Answer], second: Answerer, below: float
) -> Iterator[Answer]:
    def is_unsure(answer: Answer) -> bool:
        return answer.answer is None or answer.confidence < below

    # The second reader looks ahead for unsure questions, so that it has several in hand.
    answers, ahead = tee(answers)
    opinions = second.answer(compress(questions, map(is_unsure, ahead)))
    for answer in answers:
        yield _settled(answer, next(opinions)) if is_unsure(answer) else answer


def _settled(unsure: Answer, opinion: Answer) -> Answer:
    if Flag.READER_FAILED not in opinion.flags:
        return opinion
    return replace(
        unsure,
        flags=(*unsure.flags, Flag.READER_FAILED),
        reason=joined([opinion.reason, _FIRST_STANDS, unsure.reason], " ", ""),
    )


def raise_failures(answers: Iterable[Answer]) -> None:
    """Fail if the reader did, once the other answers have been given."""
    failures = Failures()
    for answer in answers:
        failures.add(answer)
    failures.raise_any()


@dataclass(slots=True)
class Failures:
    count: int = 0
    first_reason: Words = NOTHING

    def add(self, answer: Answer) -> None:
        if Flag.READER_FAILED in answer.flags:
            self.count += 1
            self.first_reason = self.first_reason or answer.reason

    def raise_any(self) -> None:
        if self.count:
            count = Words(
                f"Questions flagged {Flag.READER_FAILED}: {self.count}.",
                f"模型有 {self.count} 題未能作答。",
            )
            raise TextbookQAError(
                joined([count, self.first_reason], " ", ""),
                remedy=Words("Run it again to retry them.", "再執行一次即可重試這些題目。"),
            )

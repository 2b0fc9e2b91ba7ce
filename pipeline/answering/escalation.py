"""Pass only the questions that one reader is unsure of to a second."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, tee

from pipeline.answering.answerer import Answerer
from pipeline.errors import TextbookQAError
from pipeline.records import Answer, Flag, Question
from pipeline.words import Words, joined

_FIRST_STANDS = Words("The first reader's result stands.", "沿用第一個模型的結果。")


@dataclass(frozen=True, slots=True)
class Escalation:
    first: Answerer
    second: Answerer
    below: float

    def answer(self, questions: Sequence[Question]) -> Iterator[Answer]:
        # The second reader looks ahead for unsure questions, so that it has several in hand.
        answers, ahead = tee(self.first.answer(questions))
        opinions = self.second.answer(compress(questions, map(self._is_unsure, ahead)))
        for answer in answers:
            yield _settled(answer, next(opinions)) if self._is_unsure(answer) else answer

    def _is_unsure(self, answer: Answer) -> bool:
        return answer.answer is None or answer.confidence < self.below


def _settled(unsure: Answer, opinion: Answer) -> Answer:
    if Flag.READER_FAILED not in opinion.flags:
        return opinion
    return replace(
        unsure,
        flags=(*unsure.flags, Flag.READER_FAILED),
        reason=joined([opinion.reason, _FIRST_STANDS, unsure.reason], " ", ""),
    )


def raise_failures(answers: Iterable[Answer]) -> None:
    """Fail if the language model did, once the other answers have been given."""
    if reasons := [answer.reason for answer in answers if Flag.READER_FAILED in answer.flags]:
        count = Words(
            f"Questions flagged {Flag.READER_FAILED}: {len(reasons)}.",
            f"模型有 {len(reasons)} 題未能作答。",
        )
        raise TextbookQAError(
            joined([count, reasons[0]], " ", ""),
            remedy=Words("Run it again to retry them.", "再執行一次即可重試這些題目。"),
        )

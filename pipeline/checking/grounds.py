"""The sentences that an answer rests on."""

from __future__ import annotations

from pipeline.checking.records import Sentence
from pipeline.records import Answer, Basis, Source, Verdict


def rests_on_the_book(answer: Answer) -> bool:
    """A group's own passage is the book of its questions."""
    return answer.basis in (Basis.TEXTBOOK, Basis.PASSAGE)


def deciding(answer: Answer) -> Sentence | None:
    return next((Sentence(c.support, c.passage) for c in answer.evidence if c.support), None)


def needed(answer: Answer) -> list[Sentence]:
    """What a pupil must know: the deciding sentence, then that of each claim that holds."""
    return _sentences(answer, {Verdict.SUPPORTED})


def explanation(answer: Answer) -> list[Sentence]:
    """What is needed, then what rules out the other options; only the book's and the exam's."""
    found = dict.fromkeys([*needed(answer), *_sentences(answer, {Verdict.CONTRADICTED})])
    return [one for one in found if one.passage.source is not Source.WIKIPEDIA]


def _sentences(answer: Answer, verdicts: set[Verdict]) -> list[Sentence]:
    judged = (
        Sentence(one.support, one.passage)
        for one in answer.judgments
        if one.passage and one.verdict in verdicts
    )
    return list(dict.fromkeys(filter(None, [deciding(answer), *judged])))

"""An answer's judgments, beside the options that they are about."""

from __future__ import annotations

from pipeline.records import LETTERS, Answer, Judgment, Question, Verdict


def judged(question: Question, answer: Answer) -> dict[str, Judgment]:
    """By each option's letter. That of a statement or a blank stands under no letter."""
    return dict(zip(LETTERS if question.options else [""], answer.judgments, strict=False))


def deciding_sentence(judgment: Judgment) -> str:
    return "" if judgment.verdict is Verdict.NOT_STATED else judgment.support

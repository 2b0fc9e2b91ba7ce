"""Answers for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from pipeline.records import LETTERS, Answer, Citation, Item, Question


def describe(question: Question, answer: Answer) -> str:
    """The question, its answer, and its evidence with the supporting sentence in 【】."""
    lines = [question.passage] if question.passage else []
    lines.append(question.stem)
    for letter, option in zip(LETTERS, question.options, strict=False):
        lines.append(f"  {'→' if letter in (answer.answer or '') else ' '} {letter}. {option}")
    if answer.answer is None:
        lines.append(f"  No answer. {answer.reason}")
    else:
        lines.append(
            f"  Answer: {answer.answer} (confidence {answer.confidence:.2f}, rule: {answer.rule})"
        )
    if answer.clue:
        lines.append(f"  Clue: {answer.clue}")
    if answer.flags:
        lines.append(f"  Flags: {', '.join(answer.flags)}")
    return "\n".join([*lines, *map(_cite, answer.evidence)])


def summarise(answered: Sequence[tuple[Item, Answer]]) -> str:
    given = sum(answer.answer is not None for _, answer in answered)
    lines = [f"Answered {given} of {len(answered)} questions."]
    grades = [item.grade(answer.answer) for item, answer in answered]
    if keyed := len(grades) - grades.count(None):
        right = grades.count(True)
        lines.append(f"Score: {right} of the {keyed} with a key ({right / keyed:.1%}).")
    if flags := Counter(flag for _, answer in answered for flag in answer.flags):
        lines.append(f"Flags: {', '.join(f'{n} {flag}' for flag, n in flags.most_common())}.")
    return "\n".join(lines)


def _cite(citation: Citation) -> str:
    passage, text = citation.passage, citation.text.strip()
    if citation.support:
        text = text.replace(citation.support, f"【{citation.support}】", 1)
    page = f", p. {passage.page}" if passage.page else ""
    return f"  [{passage.source}: {passage.title or passage.document}{page}] {text}"

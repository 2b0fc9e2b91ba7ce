"""Answers for a terminal."""

from __future__ import annotations

from collections import Counter

from pipeline.records import LETTERS, Answer, Basis, Citation, Flag, Item, Judgment, Question
from pipeline.reports.answers.claims import deciding_sentence, judged
from pipeline.reports.answers.words import BASES, VERDICTS


def describe(question: Question, answer: Answer) -> str:
    """The question, its answer, and its evidence with the supporting sentence in 【】."""
    lines = [question.passage] if question.passage else []
    lines.append(question.stem)
    judgments = judged(question, answer)
    for letter, option in zip(LETTERS, question.options, strict=False):
        mark = "→" if letter in (answer.answer or "") else " "
        verdict = f"  {_verdict(judgments[letter])}" if letter in judgments else ""
        lines.append(f"  {mark} {letter}. {option}{verdict}")
    if "" in judgments:
        lines.append(f"  {_verdict(judgments[''])}")
    if answer.answer is None:
        lines.append(f"  No answer. {answer.reason}")
    else:
        confidence = ">0.99" if answer.confidence > 0.99 else f"{answer.confidence:.2f}"
        lines.append(f"  Answer: {answer.answer} (confidence {confidence}, rule: {answer.rule})")
        if answer.basis is not Basis.TEXTBOOK:
            lines.append(f"  {BASES[answer.basis]}.")
    if answer.clue:
        lines.append(f"  Clue: {answer.clue}")
    if answer.flags:
        lines.append(f"  Flags: {', '.join(answer.flags)}")
    return "\n".join([*lines, *map(_cite, answer.evidence)])


class Tally:
    """Counts answers as they pass, for a summary."""

    def __init__(self) -> None:
        self._grades: Counter[bool | None] = Counter()
        self._bases: Counter[Basis] = Counter()
        self._flags: Counter[Flag] = Counter()

    def add(self, item: Item, answer: Answer) -> None:
        self._grades[item.grade(answer.answer)] += 1
        self._bases[answer.basis] += answer.answer is not None
        self._flags.update(answer.flags)

    def __str__(self) -> str:
        lines = [f"Answered {self._bases.total()} of {self._grades.total()} questions."]
        right = self._grades[True]
        if keyed := right + self._grades[False]:
            lines.append(f"Score: {right} of the {keyed} with a key ({right / keyed:.1%}).")
        if unfounded := self._bases[Basis.GENERAL_KNOWLEDGE]:
            lines.append(f"{BASES[Basis.GENERAL_KNOWLEDGE]}: {unfounded}.")
        if flags := self._flags.most_common():
            lines.append(f"Flags: {', '.join(f'{n} {flag}' for flag, n in flags)}.")
        return "\n".join(lines)


def _verdict(judgment: Judgment) -> str:
    return f"[{VERDICTS[judgment.verdict].lower()}] {deciding_sentence(judgment)}".rstrip()


def _cite(citation: Citation) -> str:
    passage, text = citation.passage, citation.text.strip()
    if citation.support:
        text = text.replace(citation.support, f"【{citation.support}】", 1)
    page = f", p. {passage.page}" if passage.page else ""
    return f"  [{passage.source}: {passage.title or passage.document}{page}] {text}"

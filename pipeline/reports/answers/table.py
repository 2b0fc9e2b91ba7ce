"""Answers as a table for a spreadsheet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee

from pipeline.records import (
    LETTERS,
    Answer,
    Citation,
    Item,
    Judgment,
    Question,
    QuestionType,
    Source,
)
from pipeline.reports.answers.claims import deciding_sentence, judged
from pipeline.reports.answers.words import BASES, FLAGS, RULES, TRUTH, VERDICTS
from pipeline.reports.cells import (
    CHECKED,
    answer_cell,
    code_cell,
    key_cell,
    listed,
    option_name,
    options_cell,
    origin,
    passage_cells,
    yes_or_no,
)
from pipeline.reports.presentation import Presentation
from pipeline.reports.sheets import Cell, Chance, Column, Sheet
from pipeline.words import Language, Words

_COLUMNS = (
    Column(Words("id", "題號"), 8),
    Column(Words("question", "題目"), 42),
    Column(Words("options", "選項"), 28),
    Column(Words("answer", "作答"), 10),
    Column(Words("answer_text", "作答內容"), 20),
    Column(Words("confidence", "信心"), 13),
    Column(Words("rule", "判斷方式"), 18),
    Column(Words("flags", "提醒"), 20),
    Column(Words("key", "解答"), 8),
    Column(Words("correct", "與解答相符"), 14),
    Column(Words("support", "關鍵句"), 42),
    Column(Words("source", "出處"), 28),
    Column(Words("evidence", "依據"), 90),
    Column(Words("passage", "題組文章"), 42),
    Column(Words("note", "備註"), 28),
    Column(Words("basis", "作答根據"), 20),
    Column(Words("judgments", "各選項的判斷"), 60),
)


def answer_sheet(answered: Iterable[tuple[Item, Answer]], presentation: Presentation) -> Sheet:
    language, ticked = presentation.table_language, presentation.checked
    answered, beside = tee(answered)
    passages = passage_cells((item.question for item, _ in beside), language)
    rows = (
        _row(item, answer, passage, language)
        + [yes_or_no(item.question.id in ticked, language)] * bool(ticked)
        for (item, answer), passage in zip(answered, passages, strict=True)
    )
    columns = (*_COLUMNS, *[CHECKED] * bool(ticked))
    return Sheet.of(Words("Answers", "作答結果"), columns, rows, language)


def _row(item: Item, answer: Answer, passage: str, language: Language) -> list[Cell]:
    question = item.question
    supporting = next((citation for citation in answer.evidence if citation.support), None)
    return [
        question.id,
        question.stem,
        options_cell(question, language),
        answer_cell(question, answer.answer, language),
        _answer_text(question, answer.answer or "", language),
        None if answer.answer is None else Chance(answer.confidence),
        code_cell(answer.rule, RULES, language),
        listed((code_cell(flag, FLAGS, language) for flag in answer.flags), language),
        key_cell(item, language),
        yes_or_no(item.grade(answer.answer), language),
        supporting.support if supporting else "",
        origin(supporting.passage, language) if supporting else "",
        "\n".join(_evidence(answer.evidence, language)),
        passage,
        answer.reason.in_language(language) or answer.clue,
        "" if answer.answer is None else code_cell(answer.basis, BASES, language),
        "\n".join(_verdict(question, *pair, language) for pair in judged(question, answer).items()),
    ]


def _evidence(citations: Sequence[Citation], language: Language) -> Iterator[str]:
    for citation in citations:
        # The exam's own passage has a column of its own.
        text = citation.support if citation.passage.source is Source.EXAM else citation.text
        if text:
            yield f"[{origin(citation.passage, language)}] {text.strip()}"


def _verdict(question: Question, letter: str, judgment: Judgment, language: Language) -> str:
    verdict = f"[{code_cell(judgment.verdict, VERDICTS, language)}]"
    name = letter and option_name(question, letter, language)
    return " ".join(filter(None, [name, verdict, deciding_sentence(judgment)]))


def _answer_text(question: Question, answer: str, language: Language) -> str:
    if question.type is QuestionType.FILL_IN or not answer:
        return answer
    if not question.options:
        return TRUTH[answer].in_language(language)
    return "\n".join(question.options[LETTERS.index(letter)] for letter in answer)

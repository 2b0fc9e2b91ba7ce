"""Answers as a table for a spreadsheet: CSV and xlsx."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, TypeVar

from pipeline.files import GENERATOR, replacing
from pipeline.records import LETTERS, Answer, Item, Judgment, Passage, Question, QuestionType
from pipeline.reports.answers.claims import deciding_sentence, judged
from pipeline.reports.answers.words import BASES, FLAGS, RULES, SOURCES, TRUTH, VERDICTS
from pipeline.words import Language, Words

Cell = str | float | bool | None
Code = TypeVar("Code", bound=StrEnum)


class _Column(NamedTuple):
    name: Words
    width: int


_COLUMNS = (
    _Column(Words("id", "題號"), 8),
    _Column(Words("question", "題目"), 42),
    _Column(Words("options", "選項"), 28),
    _Column(Words("answer", "作答"), 10),
    _Column(Words("answer_text", "作答內容"), 20),
    _Column(Words("confidence", "信心"), 13),
    _Column(Words("rule", "判斷方式"), 18),
    _Column(Words("flags", "提醒"), 20),
    _Column(Words("key", "解答"), 8),
    _Column(Words("correct", "與解答相符"), 14),
    _Column(Words("support", "關鍵句"), 42),
    _Column(Words("source", "出處"), 28),
    _Column(Words("evidence", "依據"), 90),
    _Column(Words("passage", "題組文章"), 42),
    _Column(Words("note", "備註"), 28),
    _Column(Words("basis", "作答根據"), 20),
    _Column(Words("judgments", "各選項的判斷"), 60),
)
_CELL_UNITS = 32_767  # Excel's limit, which it counts in UTF-16
_CUT_MARK = "…[cut]"
_UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# East Asian editions of Excel start a formula on the full-width signs too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def write_csv(path: Path, answered: Sequence[tuple[Item, Answer]], language: Language) -> None:
    # Without the byte-order mark Excel reads the file in the system's code page.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_defuse, row) for row in _rows(answered, language))


def write_xlsx(path: Path, answered: Sequence[tuple[Item, Answer]], language: Language) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    rows = list(_rows(answered, language))  # first, as a begun workbook must be finished
    book = Workbook(write_only=True)
    book.properties.creator = GENERATOR
    sheet = book.create_sheet(Words("Answers", "作答結果").in_language(language))
    for place, column in enumerate(_COLUMNS, 1):
        sheet.column_dimensions[get_column_letter(place)].width = column.width
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(_COLUMNS))}{len(answered) + 1}"
    wrapped, bold = Alignment(vertical="top", wrap_text=True), Font(name="Calibri", bold=True)
    with replacing(path) as scratch:
        for number, row in enumerate(rows):
            cells = [WriteOnlyCell(sheet, None if value == "" else value) for value in row]
            for cell in cells:
                cell.alignment = wrapped
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # openpyxl takes "=…" for a formula, "#N/A" for an error
                    cell.quotePrefix = bool(_FORMULA.match(cell.value))
                elif isinstance(cell.value, float):
                    cell.number_format = "0%"
                if number == 0:
                    cell.font = bold
            sheet.append(cells)
        book.save(scratch)


def _rows(answered: Sequence[tuple[Item, Answer]], language: Language) -> Iterator[list[Cell]]:
    yield [column.name.in_language(language) for column in _COLUMNS]
    for item, answer in answered:
        row = _row(item, answer, language)
        yield [_fit(cell) if isinstance(cell, str) else cell for cell in row]


def _row(item: Item, answer: Answer, language: Language) -> list[Cell]:
    question, chinese = item.question, language is Language.CHINESE
    supporting = next((citation for citation in answer.evidence if citation.support), None)
    correct = item.grade(answer.answer)
    return [
        question.id,
        question.stem,
        "\n".join(f"({a}) {text}" for a, text in zip(LETTERS, question.options, strict=False)),
        answer.answer or "",
        _answer_text(question, answer.answer or "", language),
        None if answer.answer is None else round(float(answer.confidence), 4),
        _code(answer.rule, RULES, language),
        ", ".join(_code(flag, FLAGS, language) for flag in answer.flags),
        "/".join(item.key.accepted) if item.key else "",
        ("是" if correct else "否") if chinese and correct is not None else correct,
        supporting.support if supporting else "",
        _origin(supporting.passage, language) if supporting else "",
        "\n".join(f"[{_origin(c.passage, language)}] {c.text.strip()}" for c in answer.evidence),
        question.passage,
        answer.reason.in_language(language) or answer.clue,
        "" if answer.answer is None else _code(answer.basis, BASES, language),
        "\n".join(_verdict(*pair, language) for pair in judged(question, answer).items()),
    ]


def _code(code: Code, wording: Mapping[Code, Words], language: Language) -> str:
    """English keeps the JSON format's codes, so that a program can read the table too."""
    return wording[code].chinese if language is Language.CHINESE else code.value


def _verdict(letter: str, judgment: Judgment, language: Language) -> str:
    verdict = f"[{_code(judgment.verdict, VERDICTS, language)}]"
    return " ".join(filter(None, [letter and f"({letter})", verdict, deciding_sentence(judgment)]))


def _answer_text(question: Question, answer: str, language: Language) -> str:
    if question.type is QuestionType.FILL_IN or not answer:
        return answer
    if not question.options:
        return TRUTH[answer].in_language(language)
    return "\n".join(question.options[LETTERS.index(letter)] for letter in answer)


def _origin(passage: Passage, language: Language) -> str:
    parts = (
        SOURCES[passage.source].in_language(language),
        passage.title or passage.document,
        passage.url or passage.file,
        Words(f"p. {passage.page}", f"第 {passage.page} 頁").in_language(language)
        if passage.page
        else "",
    )
    return ", ".join(filter(None, parts))


def _fit(text: str) -> str:
    text = _UNWRITABLE.sub("\ufffd", text)
    units = text.encode("utf-16-le")
    # One unit is kept free for the apostrophe that CSV may need.
    if len(units) < 2 * _CELL_UNITS:
        return text
    kept = units[: 2 * (_CELL_UNITS - len(_CUT_MARK) - 1)]
    return kept.decode("utf-16-le", errors="ignore") + _CUT_MARK


def _defuse(cell: Cell) -> Cell:
    """CSV has no cell types, so only an apostrophe stops Excel from running the text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

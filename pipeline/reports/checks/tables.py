"""Our own columns and sheets in a check's spreadsheet."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.checking.records import Audit, Checked
from pipeline.files import COVERAGE_SHEET, UNTESTED_SHEET
from pipeline.reports.cells import (
    CHECKED,
    answer_cell,
    code_cell,
    key_cell,
    listed,
    options_cell,
    passage_cells,
    yes_or_no,
)
from pipeline.reports.checks.words import FINDINGS, explanation_of, remarks_of
from pipeline.reports.presentation import Presentation
from pipeline.reports.sheets import Cell, Chance, Column, Sheet
from pipeline.words import Language, Words, verbatim

QUESTIONS = Words("Check", "檢查結果")
# None is a name that an exam's reader knows, so a corrected report can be checked again.
FOUND = (
    Column(Words("doubt", "疑慮程度"), 11),
    Column(Words("findings", "檢查結果"), 20),
    Column(Words("remarks", "檢查說明"), 64),
    Column(Words("answer_found", "程式作答"), 14),
    Column(Words("draft_explanation", "解析草稿"), 56),
    Column(Words("old_text", "舊版課文"), 36),
    Column(Words("new_text", "新版課文"), 36),
)
_ASKED = (
    Column(Words("id", "題號"), 8),
    Column(Words("question", "題目"), 42),
    Column(Words("options", "選項"), 28),
    Column(Words("key", "解答"), 8),
)
_PASSAGE = Column(Words("passage", "題組文章"), 42)
_GIVEN = (Column(Words("lesson", "課次"), 14), Column(Words("explanation", "解析"), 36))
_OWN_WIDTH = 16
_LESSON = (Column(Words("title", "課名"), 30), Column(Words("lesson", "課次"), 22))
_COVERAGE = (
    *_LESSON,
    Column(Words("question_count", "題數"), 16),
    Column(Words("tested_paragraphs", "考到的段落數"), 20),
    Column(Words("untested_paragraphs", "沒考到的段落數"), 22),
    Column(Words("question_ids", "考到本課的題號"), 40),
)
_UNTESTED = (
    *_LESSON,
    Column(Words("paragraph", "第幾段"), 12),
    Column(Words("page", "頁碼"), 8),
    Column(Words("text", "課文"), 100),
)


def found_columns(presentation: Presentation) -> list[Column]:
    return [*FOUND, *[CHECKED] * bool(presentation.checked)]


def found_cells(checked: Checked, presentation: Presentation) -> list[Cell]:
    question, language = checked.item.question, presentation.table_language
    return [
        Chance(checked.doubt),
        listed((code_cell(one, FINDINGS, language) for one in checked.findings), language),
        "\n".join(remarks_of(checked, language)),
        answer_cell(question, checked.answer.answer, language),
        explanation_of(checked, language),
        "\n".join(change.old.text for change in checked.changes),
        "\n".join(change.new.text for change in checked.changes if change.new),
        *[yes_or_no(question.id in presentation.checked, language)] * bool(presentation.checked),
    ]


def question_sheet(checked: Sequence[Checked], presentation: Presentation) -> Sheet:
    """For questions that came in no table. Fields that none of them has get no column."""
    language, items = presentation.table_language, [one.item for one in checked]
    own = [dict(item.own_fields) for item in items]
    extras: list[tuple[Column, Sequence[Cell]]] = [
        (_PASSAGE, list(passage_cells((item.question for item in items), language))),
        (_GIVEN[0], [item.lesson for item in items]),
        (_GIVEN[1], [item.explanation for item in items]),
        *(
            (Column(verbatim(name), _OWN_WIDTH), [_own(fields.get(name)) for fields in own])
            for name in dict.fromkeys(name for fields in own for name in fields)
        ),
    ]
    extras = [(column, cells) for column, cells in extras if set(cells) - {"", None}]
    rows = (
        [
            item.question.id,
            item.question.stem,
            options_cell(item.question, language),
            key_cell(item, language),
            *found_cells(checked[at], presentation),
            *(cells[at] for _, cells in extras),
        ]
        for at, item in enumerate(items)
    )
    columns = [*_ASKED, *found_columns(presentation), *(column for column, _ in extras)]
    return Sheet.of(QUESTIONS, columns, rows, language)


def coverage_sheets(audit: Audit, language: Language) -> Iterator[Sheet]:
    if not audit.coverage:
        return
    lessons: list[list[Cell]] = []
    untested: list[list[Cell]] = []
    for one in audit.coverage:
        named, ids = (one.title or one.lesson, one.lesson), listed(one.questions, language)
        lessons.append([*named, len(one.questions), one.tested, len(one.untested), ids])
        untested += ([*named, p.number + 1, p.page, p.text] for p in one.untested)
    yield replace(Sheet.of(COVERAGE_SHEET, _COVERAGE, lessons, language), charted=(3, 4))
    yield Sheet.of(UNTESTED_SHEET, _UNTESTED, untested, language)


def _own(value: object) -> Cell:
    if value is None or isinstance(value, str | int):
        return value
    return json.dumps(value, ensure_ascii=False)

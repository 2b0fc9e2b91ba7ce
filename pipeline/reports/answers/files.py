"""Write answers in the format that the file's name asks for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from pipeline.errors import InputError
from pipeline.files import json_lines, write_pieces, write_text
from pipeline.records import Answer, Item, Passage
from pipeline.reports.answers.lessons import lessons_around
from pipeline.reports.answers.record import answer_to_json
from pipeline.reports.answers.table import answer_sheet
from pipeline.reports.presentation import PLAIN, Presentation
from pipeline.reports.sheets import write_csv, write_xlsx
from pipeline.words import Words, verbatim

_SUFFIXES = (".jsonl", ".csv", ".xlsx", ".html")


def check_output(path: Path) -> None:
    """Refuse, before any work is done, a name that asks for no format of ours."""
    if path.is_dir() or path.suffix.lower() not in _SUFFIXES:
        kinds = ", ".join(_SUFFIXES)
        raise InputError(
            Words("This cannot hold the results.", "這個名稱無法存放結果。"),
            verbatim(path),
            Words(
                f"Name a file that ends in one of {kinds}.",
                f"請指定副檔名為 {kinds} 的檔案。",
                ("output",),
            ),
        )


def write_answers(
    path: Path,
    answered: Iterable[tuple[Item, Answer]],
    lesson_of: Callable[[Passage], Sequence[Passage]] = lambda passage: (),
    presentation: Presentation = PLAIN,
) -> None:
    """`lesson_of` serves HTML, which shows each cited paragraph among its neighbours."""
    check_output(path)
    match path.suffix.lower():
        case ".csv":
            write_csv(path, [answer_sheet(answered, presentation)])
        case ".xlsx":
            write_xlsx(path, [answer_sheet(answered, presentation)], presentation.name)
        case ".html":
            from pipeline.reports.answers.page import answer_document

            answered = list(answered)
            lessons = lessons_around(answered, lesson_of)
            write_text(path, answer_document(answered, lessons, presentation))
        case _:
            records = (answer_to_json(*pair) for pair in answered)
            write_pieces(path, json_lines(records))

"""Write answers in the format that the file's name asks for."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import InputError
from pipeline.files import json_lines, write_text
from pipeline.records import Answer, Item
from pipeline.reports.answers.record import answer_to_json
from pipeline.reports.answers.table import Language, write_csv, write_xlsx

if TYPE_CHECKING:
    from pipeline.reports.answers.page import Lessons

_SUFFIXES = (".jsonl", ".csv", ".xlsx", ".html")


def check_output(path: Path) -> None:
    """Refuse, before any work is done, a name that `write_answers` cannot write."""
    if path.is_dir() or path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"{path} cannot hold answers; name a file that ends in one of {', '.join(_SUFFIXES)}."
        )


def write_answers(
    path: Path,
    answered: Sequence[tuple[Item, Answer]],
    *,
    lessons: Lessons | None = None,
    language: Language = "en",
) -> None:
    """`lessons` serves HTML, which holds both languages; `language` serves CSV and xlsx."""
    check_output(path)
    match path.suffix.lower():
        case ".csv":
            write_csv(path, answered, language)
        case ".xlsx":
            write_xlsx(path, answered, language)
        case ".html":
            from pipeline.reports.answers.page import answer_document

            write_text(path, answer_document(answered, lessons or {}))
        case _:
            records = (answer_to_json(*pair) for pair in answered)
            write_text(path, "".join(json_lines(records)))

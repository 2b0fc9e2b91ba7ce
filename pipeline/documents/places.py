"""How messages name a file and a place in it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pipeline.documents.lines import Line
from pipeline.errors import InputError
from pipeline.words import NOTHING, Words, joined, verbatim


def at(file: Path | str, *places: Words) -> Words:
    return joined([file if isinstance(file, Words) else verbatim(file), *places])


def numbered_paragraphs(paragraphs: Iterable[Line]) -> tuple[Line, ...]:
    """A line for each line of each paragraph, placed by the paragraph's number."""
    return tuple(
        Line(text, Words(f"paragraph {number}", f"第 {number} 段"), each.page, each.heading)
        for number, each in enumerate(paragraphs, 1)
        for text in each.text.split("\n")
    )


def record_place(number: int) -> Words:
    return Words(f"record {number}", f"第 {number} 筆")


def sheet_place(name: str) -> Words:
    """Nothing for a file that is one table, whose sheet has no name."""
    return Words(f"sheet {name}", f"工作表「{name}」") if name else NOTHING


def row_place(sheet: str, number: int) -> Words:
    return joined([sheet_place(sheet), Words(f"row {number}", f"第 {number} 列")])


@contextmanager
def shown_as(path: Path, name: Path | str) -> Iterator[None]:
    """Errors about `path`, a temporary copy, name the file as its user knows it."""
    try:
        yield
    except InputError as error:
        copy, where = str(path), error.where
        if not name or not where.startswith(copy):
            raise
        inside = where.removeprefix(copy), where.chinese.removeprefix(copy)
        renamed = Words(f"{name}{inside[0]}", f"{name}{inside[1]}")
        raise InputError(error.what, renamed, error.remedy) from None

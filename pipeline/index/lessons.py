"""A shelf's lessons, and retrieval from only some of them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from pipeline.errors import InputError
from pipeline.index.shelf import Shelf
from pipeline.records import Hit, Passage, Source
from pipeline.text.folding import bare
from pipeline.words import Words, joined, verbatim

Book = Mapping[str, Sequence[Passage]]
"""Each lesson's paragraphs, under its id."""

_SUGGESTED = 5


def lessons_of(shelf: Shelf) -> Book:
    """Empty for a shelf that cannot list its lessons."""
    names = shelf.documents(Source.TEXTBOOK)
    return {name: shelf.passages(Source.TEXTBOOK, name) for name in names}


def lessons_named(book: Book, names: Iterable[str]) -> frozenset[str]:
    """The ids of the lessons that have these ids or titles."""
    if not book:
        return frozenset(names)
    return frozenset(lesson for name in names for lesson in _called(book, name))


@dataclass(frozen=True, slots=True)
class OnlyLessons:
    """Nothing else of the shelf is found, not even Wikipedia."""

    shelf: Shelf
    lessons: Collection[str]

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        return self.shelf.search_among(self.lessons, query, k) if source is Source.TEXTBOOK else []


def _called(book: Book, name: str) -> list[str]:
    if name in book:
        return [name]
    if (wanted := bare(name)) and (
        titled := [lesson for lesson, text in book.items() if bare(text[0].title) == wanted]
    ):
        return titled
    likest = [lesson for lesson, text in book.items() if name in f"{lesson} {text[0].title}"]
    offered = (likest or get_close_matches(name, book, _SUGGESTED) or list(book))[:_SUGGESTED]
    some = joined((verbatim(f"{one} {book[one][0].title}".strip()) for one in offered), ", ", "、")
    raise InputError(
        Words(f'The textbooks have no lesson "{name}".', f"課本中沒有「{name}」這一課。"),
        remedy=Words(
            f"Give a lesson's id or title; among the {len(book)} are {some}.",
            f"請提供課次的編號或標題；共有 {len(book)} 課，例如 {some.chinese}。",
            ("lessons",),
        ),
    )

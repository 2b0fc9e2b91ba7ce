"""How results are shown, apart from what they are."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pipeline.words import Language


@dataclass(frozen=True, slots=True)
class Presentation:
    name: str = ""
    """The exam's."""
    language: Language | None = None
    """A page holds both languages, and opens in Chinese unless this is English."""
    filter: str = "all"
    """The one that a page opens with."""
    checked: frozenset[str] = frozenset()
    """The ids of the questions that a person has looked at."""

    @property
    def table_language(self) -> Language:
        return self.language or Language.ENGLISH


PLAIN = Presentation()


def name_of(exams: Iterable[Path]) -> str:
    return ", ".join(path.name for path in exams)

"""What is said to a user, in both of the product's languages."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    CHINESE = "zh-TW"


class Words(str):
    """English text that carries its Traditional Chinese wording.

    The text names no flag, argument or button. `settings` and `command` say what would help, by
    the names of the configuration and of the subcommands, and each front end points to its own.
    """

    chinese: str
    settings: tuple[str, ...]
    command: str

    def __new__(
        cls, english: str, chinese: str, settings: tuple[str, ...] = (), command: str = ""
    ) -> Words:
        words = super().__new__(cls, english)
        words.chinese, words.settings, words.command = chinese, settings, command
        return words

    def __reduce__(self) -> tuple[type[Words], tuple[object, ...]]:
        return Words, (str(self), self.chinese, self.settings, self.command)

    def in_language(self, language: Language) -> str:
        return self.chinese if language is Language.CHINESE else str(self)


def verbatim(name: object) -> Words:
    """A file's name, an id or a user's own text, which reads the same in both languages."""
    return Words(str(name), str(name))


def joined(parts: Iterable[Words], english: str = ", ", chinese: str = "，") -> Words:
    """The parts that are not empty, with each language's separator between them."""
    said = [part for part in parts if part]
    return Words(
        english.join(said),
        chinese.join(part.chinese for part in said),
        tuple(dict.fromkeys(name for part in said for name in part.settings)),
        next((part.command for part in said if part.command), ""),
    )


def reworded(words: Words, change: Callable[[str], str]) -> Words:
    """With the same change, such as of a file's name, in both languages."""
    return Words(change(str(words)), change(words.chinese), words.settings, words.command)


NOTHING = Words("", "")

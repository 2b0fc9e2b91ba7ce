"""Expected failures, as data that the command, the API and the page each word for their user."""

from __future__ import annotations

from pipeline.words import NOTHING, Words, joined


class TextbookQAError(Exception):
    """Something outside the user's input failed: a download, the disk, a server. Exit status 1."""

    def __init__(self, what: Words, where: Words = NOTHING, remedy: Words = NOTHING) -> None:
        """`what` and `remedy` are whole sentences; `where` is a file, and a place in it."""
        super().__init__(what, where, remedy)
        self.what, self.where, self.remedy = what, where, remedy

    @property
    def words(self) -> Words:
        return joined([self.where, joined([self.what, self.remedy], " ", "")], ": ", "：")

    def __str__(self) -> str:
        return str(self.words)


class InputError(TextbookQAError):
    """The user's mistake. Exit status 2."""

"""The textbooks in use, their previous editions, and those that were lately removed."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from pipeline.files import write_text
from pipeline.progress import Status
from pipeline.records import Source
from pipeline.web.discards import Discard, Discards
from pipeline.web.library import Book, Library
from pipeline.web.likeness import are_alike
from pipeline.web.uploads import Edition, Upload


@dataclass(frozen=True, slots=True)
class Removed:
    id: str
    name: str
    time: float


@dataclass(frozen=True, slots=True)
class Listing:
    textbooks: tuple[Book, ...]
    given: dict[Source, int]
    previous: tuple[Book, ...]
    removed: tuple[Removed, ...]
    alike: tuple[tuple[str, str], ...]
    """Ids of books in use that seem to be two editions of one; the earlier upload is first."""


class Bookcase:
    """A book is whole in its new place before it leaves the old, so a failure loses none."""

    def __init__(self, current: Library) -> None:
        self.current, self.previous = current, Library(current.folder / "previous")
        self.discards = Discards(current.folder / "removed")
        self._kept_together = current.folder / "kept-together.json"

    def refresh(self, status: Status) -> None:
        self.previous.refresh(status)
        self.discards.erase_expired()

    def of(self, edition: Edition) -> Library:
        return self.current if edition is Edition.CURRENT else self.previous

    def listing(self) -> Listing:
        held = self.current.holdings()
        removed = (Removed(d.id, d.upload.name, d.time) for d in self.discards.listed())
        previous = self.previous.holdings().textbooks
        return Listing(held.textbooks, held.given, previous, tuple(removed), self._alike())

    def add(self, edition: Edition, uploads: Sequence[Upload], status: Status) -> None:
        self.of(edition).add(uploads, status, partial(self.discards.take, edition))

    def discard(self, edition: Edition, book: str, status: Status) -> None:
        self.of(edition).remove(book, status, partial(self.discards.take, edition))

    def restore(self, discard: Discard, status: Status) -> None:
        self.add(discard.edition, [discard.upload], status)
        self.discards.erase(discard)

    def move(self, edition: Edition, book: str, status: Status) -> None:
        """From `edition` to the other."""
        [other] = set(Edition) - {edition}
        if upload := self.of(edition).find(book):
            self.add(other, [upload], status)
            self.of(edition).remove(book, status)

    def keep_together(self, one: str, other: str) -> None:
        write_text(self._kept_together, json.dumps([*self._together(), sorted((one, other))]))

    def _together(self) -> list[list[str]]:
        return json.loads(self._kept_together.read_bytes()) if self._kept_together.exists() else []

    def _alike(self) -> tuple[tuple[str, str], ...]:
        sketches, together = self.current.sketches(), self._together()
        return tuple(
            (earlier, later)
            for earlier, later in combinations(sketches, 2)
            if are_alike(sketches[earlier], sketches[later])
            and sorted((earlier, later)) not in together
        )

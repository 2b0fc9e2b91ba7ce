"""Whole answers in the journal: a resumed run neither retrieves nor reads them again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

from pipeline.answering.journal import Journal, key_of, unpacked
from pipeline.records import Answer, Item


@dataclass(frozen=True, slots=True)
class KeptAnswers:
    journal: Journal
    causes: object
    """All that decides an answer but its question: the program, model, index and settings."""

    def keep(self, items: Iterable[Item], answers: Iterable[bytes]) -> None:
        self.journal.keep("answers", zip(map(self._key, items), answers, strict=True))

    def resumed(
        self, items: Sequence[Item], answering: Callable[[Iterable[Item], int], Iterator[Answer]]
    ) -> Iterator[Answer]:
        """In order. `answering` is given the items that have no answer yet, and their number."""
        if not self.journal.count("answers"):
            yield from answering(items, len(items))
            return
        lacking = bytes(self._find(item) is None for item in items)
        fresh = answering(compress(items, lacking), sum(lacking))
        for item, lacks in zip(items, lacking, strict=True):
            kept = None if lacks else self._find(item)
            yield unpacked(kept, Answer) if kept else next(fresh)

    def _find(self, item: Item) -> bytes | None:
        return self.journal.find("answers", self._key(item))

    def _key(self, item: Item) -> bytes:
        return key_of(self.causes, item)

"""A reader that scores a prompt once, however many of a table's rows, or runs, need it."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, cast

from pipeline.answering.clues import ClueWriter
from pipeline.files import replacing
from pipeline.planning.plan import Plan
from pipeline.readers.base import Prompt, Reader, Result
from pipeline.records import Evidence


class Remembering:
    def __init__(self, reader: Reader, batch_size: int = 1, workers: int = 1) -> None:
        self.fingerprint, self._reader = reader.fingerprint, reader
        self.batch_size, self.workers = batch_size, workers
        self.results: dict[object, Any] = {}

    @classmethod
    @contextmanager
    def kept_in(cls, folder: Path, reader: Reader) -> Iterator[Self]:
        file, kept = folder / f"{reader.fingerprint}.scores", cls(reader, workers=reader.workers)
        if file.exists():
            kept.results = pickle.loads(file.read_bytes())
        try:
            yield kept
        finally:
            with replacing(file) as scratch:
                scratch.write_bytes(pickle.dumps(dict(kept.results)))

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self._reader.room(stem, candidates)

    def score(self, prompts: Sequence[Prompt]) -> list[Result]:
        keys = list(map(self._key, prompts))
        new = {key: p for key, p in zip(keys, prompts, strict=True) if key not in self.results}
        self.results.update(zip(new, self._reader.score(list(new.values())), strict=True))
        return [self.results[key] for key in keys]

    def _key(self, prompt: Prompt) -> object:
        shown = (prompt.evidence, *prompt.by_claim)
        texts = (tuple((cited.passage.source, cited.text) for cited in some) for some in shown)
        return (prompt.stem, prompt.candidates, prompt.plan.negated, *texts)


class RememberingGenMC(Remembering):
    """It keeps clues too, and its scores depend on them."""

    def clue(self, plan: Plan, look_up: Callable[[], Sequence[Evidence]]) -> str:
        found = look_up()
        key = (plan.stem, plan.candidates, tuple((one.passage.text, one.chance) for one in found))
        if key not in self.results:
            self.results[key] = cast("ClueWriter", self._reader).clue(plan, lambda: found)
        return str(self.results[key])

    def _key(self, prompt: Prompt) -> object:
        return super()._key(prompt), prompt.plan.clue

"""A reader that scores a prompt once, however many of a table's rows need it."""

from __future__ import annotations

import time
from collections.abc import Sequence

from pipeline.readers.base import Prompt, Reader, Result


class Remembering:
    def __init__(self, reader: Reader, batch_size: int = 1, workers: int = 1) -> None:
        self.fingerprint, self._reader = reader.fingerprint, reader
        self.batch_size, self.workers = batch_size, workers
        self.results: dict[object, Result] = {}
        self.seconds = 0.0

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self._reader.room(stem, candidates)

    def score(self, prompts: Sequence[Prompt]) -> list[Result]:
        keys = [
            (p.stem, p.candidates, *((c.passage.source, c.text) for c in p.evidence))
            for p in prompts
        ]
        new = {key: p for key, p in zip(keys, prompts, strict=True) if key not in self.results}
        started = time.process_time()
        self.results.update(zip(new, self._reader.score(list(new.values())), strict=True))
        self.seconds += time.process_time() - started
        return [self.results[key] for key in keys]

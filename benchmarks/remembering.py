"""A reader that scores a prompt once, however many of a table's rows, or runs, need it."""

from __future__ import annotations

import pickle
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pipeline.files import replacing
from pipeline.readers.base import Prompt, Reader, Result


class Remembering:
    def __init__(self, reader: Reader, batch_size: int = 1, workers: int = 1) -> None:
        self.fingerprint, self._reader = reader.fingerprint, reader
        self.batch_size, self.workers = batch_size, workers
        self.results: dict[object, Result] = {}
        self.seconds = 0.0

    @classmethod
    @contextmanager
    def kept_in(cls, folder: Path, reader: Reader) -> Iterator[Remembering]:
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
        keys = [
            (
                p.stem,
                p.candidates,
                p.plan.negated,
                *(tuple((c.passage.source, c.text) for c in s) for s in (p.evidence, *p.by_claim)),
            )
            for p in prompts
        ]
        new = {key: p for key, p in zip(keys, prompts, strict=True) if key not in self.results}
        started = time.process_time()
        self.results.update(zip(new, self._reader.score(list(new.values())), strict=True))
        self.seconds += time.process_time() - started
        return [self.results[key] for key in keys]

"""Scores kept on disk as they are made, so that a killed run repeats no finished question."""

from __future__ import annotations

import hashlib
import json
import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from pydantic import TypeAdapter

from pipeline.readers.base import Prompt, Reader, Reply, Result, Scores, Unread
from pipeline.words import Words

_log = logging.getLogger(__name__)
_ENTRY: TypeAdapter[tuple[str, Scores | Reply]] = TypeAdapter(tuple[str, Scores | Reply])


class _JournalledReader:
    """An entry's key is the model and all that it was shown.

    The question, the settings and the index reach the reader only through the prompt, so a change
    to any of them that could alter a score also alters the key.
    """

    def __init__(self, reader: Reader, finished: dict[str, Result], file: TextIO) -> None:
        self.fingerprint = reader.fingerprint
        self.batch_size, self.workers = reader.batch_size, reader.workers
        self.failed = False
        self._reader, self._finished, self._file = reader, finished, file
        self._lock = threading.Lock()

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self._reader.room(stem, candidates)

    def score(self, prompts: Sequence[Prompt]) -> list[Result]:
        keys = [self._key(prompt) for prompt in prompts]
        new = {key: p for key, p in zip(keys, prompts, strict=True) if key not in self._finished}
        results = self._reader.score(list(new.values())) if new else []
        scored = dict(zip(new, results, strict=True))
        with self._lock:
            for key, scores in scored.items():
                if isinstance(scores, Unread):
                    self.failed = True
                else:
                    entry = _ENTRY.dump_python((key, scores))
                    # The break comes first, to close a line that a kill left unfinished.
                    self._file.write("\n" + json.dumps(entry))
            self._file.flush()
        return [scored[key] if key in scored else self._finished[key] for key in keys]

    def _key(self, prompt: Prompt) -> str:
        return hashlib.sha256(ascii((self.fingerprint, prompt)).encode()).hexdigest()[:32]


@contextmanager
def journalled(reader: Reader, output: Path) -> Iterator[Reader]:
    """Keep a journal beside `output` until the block, which writes it, has scored everything."""
    path = output.with_name(f".{output.name}.journal")
    finished = dict(_entries(path))
    if finished:
        _log.info(
            Words(
                f"Resuming: {len(finished)} results are kept from an unfinished run.",
                f"接續上次未完成的工作：沿用 {len(finished)} 筆結果。",
            )
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    complete = False
    try:
        with path.open("a", encoding="ascii") as file:
            wrapped = _JournalledReader(reader, finished, file)
            yield wrapped
        complete = not wrapped.failed
    finally:
        if complete or (path.exists() and not path.stat().st_size):
            path.unlink(missing_ok=True)


def _entries(path: Path) -> Iterator[tuple[str, Result]]:
    if not path.exists():
        return
    for line in path.read_bytes().splitlines():
        # A line that a kill cut short, or of another shape: its question is simply read again.
        with suppress(ValueError):
            yield _ENTRY.validate_python(json.loads(line))

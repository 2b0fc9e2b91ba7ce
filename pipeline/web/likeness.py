"""Notices that two textbooks are editions of one."""

from __future__ import annotations

import heapq
import zlib
from collections.abc import Collection, Iterable

from pipeline.index.lessons import lessons_of
from pipeline.index.shelf import Shelf
from pipeline.text.folding import bare

Sketch = frozenset[int]

_RUN = 5
_SKETCH_SIZE = 1000
_ALIKE_FROM = 0.35


def sketch(paragraphs: Iterable[str]) -> Sketch:
    """The runs of characters with the lowest hashes: a sample that every book draws alike."""
    runs = {
        zlib.crc32(text[start : start + _RUN].encode())
        for text in map(bare, paragraphs)
        for start in range(len(text) - _RUN + 1)
    }
    return frozenset(heapq.nsmallest(_SKETCH_SIZE, runs))


def sketches_by_file(shelf: Shelf, files: Collection[str]) -> dict[str, Sketch]:
    paragraphs = [paragraph for lesson in lessons_of(shelf).values() for paragraph in lesson]
    return {file: sketch(each.text for each in paragraphs if each.file == file) for file in files}


def are_alike(one: Sketch, other: Sketch) -> bool:
    """Judged by the share of the longer book, so that an excerpt is no edition of it."""
    return len(one & other) > _ALIKE_FROM * max(len(one), len(other))

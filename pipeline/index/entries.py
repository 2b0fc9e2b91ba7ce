"""Passages as Lucene rows, and back."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pipeline.index.lucene.rows import Row
from pipeline.records import Passage, Source

EVERY_OPENING = "o"
"""The key of each document's first passage."""

_ID_LENGTH = 200
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(frozen=True, slots=True)
class Origin:
    """Which document of which file: it tells apart documents that have the same id."""

    file_key: str
    ordinal: int


def file_key(key: str) -> str:
    return f"f{key}"


def document_key(document: str) -> str:
    return f"d{_token(document)}"


def opening_key(document: str) -> str:
    """The key of the first passage of each document with this id."""
    return f"o{_token(document)}"


def encode(passages: Sequence[Passage], terms: Iterable[str], origin: Origin) -> list[Row]:
    """The rows of one document. `terms` has those of each passage, with spaces between."""
    document = passages[0].document
    keys = f"{file_key(origin.file_key)} {document_key(document)}"
    rows = []
    for place, (passage, contents) in enumerate(zip(passages, terms, strict=True)):
        fields = [document, passage.text, passage.number, passage.title, passage.file]
        row = Row(
            id=_storable(
                f"{document[:_ID_LENGTH]}:{place:05}:{origin.file_key[:8]}:{origin.ordinal}"
            ),
            contents=contents,
            raw=_storable(
                _to_json([*fields, passage.page, passage.url, origin.ordinal, origin.file_key])
            ),
            keys=keys if place else f"{keys} {opening_key(document)} {EVERY_OPENING}",
        )
        rows.append(row)
    return rows


def decode(source: Source, raw: str) -> tuple[Passage, Origin]:
    *fields, ordinal, key = json.loads(raw)
    return Passage(source, *fields), Origin(key, ordinal)


def content(row: Row) -> bytes:
    """What a row shows a reader, without the key of its file."""
    return row.raw.rpartition(",")[0].encode()


def _token(document: str) -> str:
    # An id may hold spaces or be longer than a Lucene term.
    return hashlib.blake2b(_storable(document).encode(), digest_size=10).hexdigest()


def _storable(text: str) -> str:
    # A lone surrogate cannot pass into Java; inside JSON, its escape brings it back unchanged.
    return text.encode(errors="backslashreplace").decode()

"""A large file of JSON Lines, read a block at a time."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline.documents.encodings import decode
from pipeline.documents.json_records import json_records
from pipeline.documents.limits import MEGABYTE
from pipeline.documents.lines import line_place
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.words import Words

_BLOCK_BYTES = MEGABYTE
_WHOLE_RECORD = re.compile("\ufeff?{.*}[ \r]*\n")


def is_long_json_lines(path: Path) -> bool:
    """Whether it is longer than a block, and starts in UTF-8 with a record to a line."""
    if not path.is_file() or path.stat().st_size <= _BLOCK_BYTES:
        return False
    with path.open("rb") as file:
        try:
            head = codecs.getincrementaldecoder("utf-8")().decode(file.read(_BLOCK_BYTES))
        except UnicodeDecodeError:
            return False
    return path.suffix.lower() in (".jsonl", ".ndjson") and bool(_WHOLE_RECORD.match(head))


def streamed_records(path: Path, encoding: str | None) -> Iterator[tuple[Words, Any]]:
    """What `json_records` gives for the whole text."""
    for first_line, block in _blocks(path):
        text, _ = decode(block, str(path), encoding or "utf-8")
        yield from json_records(path, text, first_line)


def _blocks(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each ends where a record starts, since someone may have spread one over several lines."""
    first_line, block = 1, bytearray()
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if len(block) >= _BLOCK_BYTES and line.startswith(b"{"):
                yield first_line, bytes(block)
                first_line, block = number, bytearray()
            _check_utf_8(path, number, line)
            block += line
    yield first_line, bytes(block)


def _check_utf_8(path: Path, number: int, line: bytes) -> None:
    try:
        line.decode()
    except UnicodeDecodeError:
        raise InputError(
            Words(
                "The file starts in UTF-8 and this line is not.",
                "檔案以 UTF-8 開頭，這一行卻不是。",
            ),
            at(path, line_place(number)),
            Words("Save all of it as UTF-8.", "請把整個檔案存成 UTF-8。"),
        ) from None

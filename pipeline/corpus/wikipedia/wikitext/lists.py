"""Lists as running text: their items say little on their own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

ITEM = "\x1f"
"""Stands before an item that a tag or a template made, which need not start a line."""

_BULLETS = "*#:;"
_ITEM_SEAM = re.compile(rf"{ITEM}|^[{_BULLETS}]+", re.MULTILINE)
_STOPS = tuple("。！？；：，、.!?;:")


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """A paragraph for each line, but a list joins the line that introduces it."""
    parts: list[str] = []
    for line in lines:
        if not line.startswith((*_BULLETS, ITEM)):
            yield _joined(parts, "；")
            parts = []
        parts += line.lstrip(_BULLETS).split(ITEM)
    yield _joined(parts, "；")


def on_one_line(value: str) -> str:
    """The value of a cell or of an infobox, with any list in it."""
    return _joined((" ".join(item.split()) for item in _ITEM_SEAM.split(value)), "、")


def _joined(items: Iterable[str], separator: str) -> str:
    *earlier, last = [item for item in map(str.strip, items) if item] or [""]
    return "".join(item if item.endswith(_STOPS) else item + separator for item in earlier) + last

"""JSON and JSON Lines as a run of values, each with its place in the file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline.documents.lines import line_place
from pipeline.documents.places import at, record_place
from pipeline.errors import InputError
from pipeline.words import Words

CORRECT_IT = Words("Correct or remove it.", "請修正或刪除。")
_SPACE = re.compile(r"\s*")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def json_records(path: Path, text: str, first_line: int = 1) -> Iterator[tuple[Words, Any]]:
    """Each top-level value by its line; the members of a top-level list by their position."""
    decoder = json.JSONDecoder(strict=path.suffix.lower() != ".json")
    line, counted, start = first_line, 0, _skip_space(text, 0)
    while start < len(text):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # In JSON Lines an unclosed record shows its fault only on the next line.
            one_a_line = text[start : start + 2] == '{"'
            place = line_place(line if one_a_line else first_line - 1 + error.lineno)
            cause = error.msg.removesuffix(" at")
            what = Words(f"It is not valid JSON ({cause}).", "這不是有效的 JSON。")
            raise InputError(what, at(path, place), CORRECT_IT) from None
        except (RecursionError, ValueError):
            what = Words(
                "The JSON is nested too deeply or holds too long a number.",
                "JSON 的層次太深，或含有過長的數字。",
            )
            raise InputError(what, at(path, line_place(line)), CORRECT_IT) from None
        if _ESCAPED_SURROGATE.search(text, start, end) and _LONE_SURROGATE.search(
            json.dumps(value, ensure_ascii=False)
        ):
            what = Words("A \\u escape is half a character.", "有個 \\u 跳脫序列只是半個字元。")
            raise InputError(what, at(path, line_place(line)), CORRECT_IT)
        start = _skip_space(text, end)
        if isinstance(value, list) and start == len(text) and not text[:counted].strip():
            yield from ((record_place(n), member) for n, member in enumerate(value, 1))
        else:
            yield line_place(line), value


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start

"""JSON and JSON Lines as a run of values, each with its place in the file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline.errors import InputError

_SPACE = re.compile(r"\s*")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def json_records(path: Path, text: str) -> Iterator[tuple[str, Any]]:
    """Each top-level value by its line; the members of a top-level list by their position."""
    decoder = json.JSONDecoder(strict=path.suffix.lower() != ".json")
    line, counted, start = 1, 0, _skip_space(text, 0)
    while start < len(text):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # In JSON Lines an unclosed record shows its fault only on the next line.
            one_a_line = text[start : start + 2] == '{"'
            raise InputError(
                f"{path}, line {line if one_a_line else error.lineno}: not valid JSON "
                f"({error.msg.removesuffix(' at')}); mend or remove it."
            ) from None
        except (RecursionError, ValueError):
            raise InputError(
                f"{path}, line {line}: the JSON is nested too deeply or holds too long a number; "
                "mend or remove it."
            ) from None
        if _ESCAPED_SURROGATE.search(text, start, end) and _LONE_SURROGATE.search(
            json.dumps(value, ensure_ascii=False)
        ):
            raise InputError(f"{path}, line {line}: a \\u escape is half a character; mend it.")
        start = _skip_space(text, end)
        if isinstance(value, list) and start == len(text) and not text[:counted].strip():
            yield from ((f"record {n}", member) for n, member in enumerate(value, 1))
        else:
            yield f"line {line}", value


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start

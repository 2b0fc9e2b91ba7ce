"""The part of a multilingual vocabulary that Chinese exams can use."""

from __future__ import annotations

import json
import re
from pathlib import Path

from pipeline.text.folding import HAN

_CHINESE = re.compile(f"[{HAN}]")
# The list is in order of frequency, so these are the numbers, marks and commonest English words.
_COMMON_PIECES = 30_000


def narrowed(tokenizer_file: Path) -> tuple[str, list[int]]:
    """A tokenizer's JSON without other languages' words, and the embedding rows that it keeps.

    The whole of it takes a second to load and 300 MB to hold. Chinese is cut exactly as before.
    """
    tokenizer = json.loads(tokenizer_file.read_text(encoding="utf-8"))
    pieces = tokenizer["model"]["vocab"]
    rows = [row for row, (piece, _) in enumerate(pieces) if _is_kept(row, piece)]
    tokenizer["model"]["vocab"] = [pieces[row] for row in rows]
    # Only the special tokens that open the list keep their numbers.
    tokenizer["added_tokens"] = [
        token for token in tokenizer["added_tokens"] if rows[token["id"] :][:1] == [token["id"]]
    ]
    return json.dumps(tokenizer, ensure_ascii=False), rows


def _is_kept(row: int, piece: str) -> bool:
    word = piece.lstrip("▁")
    if len(word) < 2 or _CHINESE.search(word) or not any(map(str.isalpha, word)):
        return True
    return word.isascii() and row < _COMMON_PIECES

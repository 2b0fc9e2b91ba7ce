"""Text files in the encodings that Chinese editions of Windows and Office save."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from pipeline.documents.limits import check_file
from pipeline.errors import InputError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNMARKED = ("cp950", "big5hkscs", "gb18030", "utf-16-le", "utf-16-be")
_SAMPLE = 20_000
_LEAST_COMMON_SHARE = 0.7
_FREQUENT = frozenset("，。、？：（）的是一在有不了人中下列何者大國国臺台地為为年山水答案題题")
_WIDE = re.compile(r"[^\t\n\r -~]")


def read_text(path: Path, encoding: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The file's text with line feeds for line ends, and a note if the encoding was a guess."""
    check_file(path)
    return decode(path.read_bytes(), str(path), encoding)


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, tuple[str, ...]]:
    notes: tuple[str, ...] = ()
    encoding = encoding or next((codec for mark, codec in _MARKS if data.startswith(mark)), None)
    if encoding is None and not _is_utf8(data):
        encoding = _guess(data, name)
        notes = (f"read as {encoding}, a guess; --encoding overrides it",)
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError:
        raise InputError(
            f"{name}: {encoding!r} is not a text encoding; try utf-8, cp950 or gb18030."
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}, line {line}: the bytes are not {encoding or 'utf-8'}; "
            "give the right --encoding or save the file as UTF-8."
        ) from None
    text = text.replace("\ufeff", "").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise InputError(f"{name} is empty; check that it was saved.")
    return text, notes


def _is_utf8(data: bytes) -> bool:
    """Also true of UTF-8 with a few damaged bytes, which another encoding would read as noise."""
    if data.rstrip(b"\0").count(0) > 1 + len(data) // 200:
        return False
    text = data.decode(errors="replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    return not damaged or damaged * 10 < len(_WIDE.findall(text))


def _guess(data: bytes, name: str) -> str:
    # Big5 bytes are often valid GB18030 and the reverse, so only the text can tell them apart.
    scores = {}
    for encoding in _UNMARKED:
        with suppress(UnicodeError):
            scores[encoding] = _plausibility(data.decode(encoding))
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < _LEAST_COMMON_SHARE:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16, CP950, Big5-HKSCS or GB18030; "
            "give --encoding or save it as UTF-8."
        )
    return best


def _plausibility(text: str) -> float:
    """The share of everyday characters among those beyond ASCII; the commonest count double."""
    wide = _WIDE.findall(text[: _SAMPLE * 50])[:_SAMPLE]
    if not wide:
        return 1.0
    return sum(_is_everyday(each) + (each in _FREQUENT) for each in wide) / len(wide)


@cache
def _is_everyday(character: str) -> bool:
    """Punctuation, or a character in the first, commonly used level of Big5 or GB2312."""
    return (
        character in "　「」『』《》“”‘’…—○×╳"
        or "！" <= character <= "～"
        or "①" <= character <= "⒛"
        or character in _FREQUENT
        or b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e"
        or b"\xb0\xa1" <= character.encode("gb2312", "ignore") <= b"\xd7\xf9"
    )

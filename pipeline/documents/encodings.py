"""Text files in the encodings that Chinese editions of Windows and Office save."""

from __future__ import annotations

import re
from math import inf
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from pipeline.documents.limits import check_file, empty_file
from pipeline.documents.lines import line_place
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.words import Words

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp950", "big5hkscs", "gb18030"]
_UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]
# The two editions of Big5 agree on Chinese characters, so nothing tells them apart, yet each has
# kana or look-alikes where the other has these symbols, which an exam's structure rests on.
_BIG5_SYMBOLS = {
    codec: {ord(symbol.encode(other).decode(codec)): symbol for symbol in symbols}
    for codec, other, symbols in (
        ("cp950", "big5hkscs", "①②③④⑤⑥⑦⑧⑨⑩"),
        ("big5hkscs", "cp950", "①②③④⑤⑥⑦⑧⑨⑩⑴⑵⑶⑷～‧﹑"),
    )
}
_KEY_LIST = re.compile(r"答案|\d[.、．] ?[○×╳√對錯对错Ａ-Ｄ]")
_NAME_IT = Words(
    "Name its encoding, or save it as UTF-8.", "請指定編碼，或另存為 UTF-8。", ("encoding",)
)


def read_text(path: Path, encoding: str | None = None) -> tuple[str, tuple[Words, ...]]:
    """The file's text with line feeds for line ends, and a note if the encoding was a guess."""
    check_file(path)
    return decode(path.read_bytes(), str(path), encoding)


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, tuple[Words, ...]]:
    codec = encoding or _detected(data, name)
    try:
        text = data.decode(codec)
    except LookupError:
        raise InputError(
            Words(f"{codec!r} is not a text encoding.", f"「{codec}」不是文字編碼。"),
            at(name),
            Words(
                "Try utf-8, cp950 or gb18030.", "請改用 utf-8、cp950 或 gb18030。", ("encoding",)
            ),
        ) from None
    except UnicodeError as error:
        line = line_place(data.count(b"\n", 0, getattr(error, "start", 0)) + 1)
        what = Words(f"The bytes are not {codec}.", f"內容不是 {codec} 編碼。")
        raise InputError(what, at(name, line), _NAME_IT) from None
    text = text.replace("\ufeff", "").replace("\0", "").rstrip("\x1a")
    if not text.strip():
        raise empty_file(name)
    if not encoding and codec in _BIG5_SYMBOLS:
        text = text.translate(_BIG5_SYMBOLS[codec])
    guess = Words(f"read as {codec}, a guess", f"推測編碼為 {codec}", ("encoding",))
    notes = () if encoding or codec.startswith("utf") else (guess,)
    return text.replace("\r\n", "\n").replace("\r", "\n"), notes


def _detected(data: bytes, name: str) -> str:
    # Any even run of bytes passes for UTF-16, but the digits of an exam leave zeros in it.
    candidates = _ENCODINGS + _UNMARKED_UTF_16 * (0 in data)
    # Blanks and lists of ○ and ╳ count as noise there, so no amount of it rules a reading out.
    matches = from_bytes(data, cp_isolation=candidates, threshold=inf, preemptive_behaviour=False)
    best = min(matches, key=_unlikely, default=None)
    if best is None:
        what = Words(
            "It is not text in UTF-8, UTF-16, CP950, Big5-HKSCS or GB18030, or it is damaged.",
            "這不是 UTF-8、UTF-16、CP950、Big5-HKSCS 或 GB18030 編碼的文字，或是檔案已損毀。",
        )
        raise InputError(what, at(name), _NAME_IT)
    return min(best.could_be_from_charset, key=candidates.index)


def _unlikely(match: CharsetMatch) -> tuple[bool, bool]:
    """The library ranks readings by their prose, and a list of keys has none."""
    return not _KEY_LIST.search(str(match)[:1000]), "utf_8" not in match.could_be_from_charset

"""Wikipedia files as a stream of articles. A file may be far larger than memory."""

from __future__ import annotations

import bz2
import codecs
import gzip
import html
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, cast

from pipeline.corpus.wikipedia.article import Article
from pipeline.documents.json_records import json_records
from pipeline.documents.lines import line_place
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.words import NOTHING, Words

FORMATS = Words(
    "Give a MediaWiki XML dump, WikiExtractor's output or article JSON Lines.",
    "請提供 MediaWiki 的 XML 傾印檔、WikiExtractor 的輸出，或條目的 JSON Lines。",
)

_EXTRACT_AGAIN = Words("Run WikiExtractor again.", "請重新執行 WikiExtractor。")
_HEAD_BYTES = 4096
_DOC = re.compile(r'<doc id="(.*?)"(?: revid=".*?")? url="(.*?)" title="(.*)">\s*')
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_articles(path: Path, note: Callable[[Words], None]) -> Iterator[Article]:
    """The format is told from the content: WikiExtractor's files have no suffix."""
    try:
        with _open(path) as stream:
            head = stream.read(_HEAD_BYTES)
            stream.seek(0)
            wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            encoding = "utf-16" if wide else "utf-8-sig"
            start = head.decode(encoding, "ignore").lstrip()
            if start.startswith("<") and not start.startswith("<doc "):
                from pipeline.corpus.wikipedia.dump import read_dump

                yield from read_dump(path, stream, note)
                return
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            lines = _numbered(path, text)
            if start.startswith("<"):
                yield from _extracted(path, lines)
            elif start.startswith("[") or re.match(r"\{\s*\n", start):
                records = json_records(path, "".join(line for _, line in lines))
                yield from (_article(path, place, record) for place, record in records)
            elif start.startswith("{"):
                yield from _json_lines(path, lines)
            else:
                what = Words("This is not a Wikipedia file.", "這不是維基百科的檔案。")
                empty = Words("The file is empty.", "檔案是空的。")
                raise InputError(what if start else empty, at(path), FORMATS)
    except (EOFError, OSError, UnicodeError, zlib.error) as error:
        raise InputError(
            Words(
                f"The file is damaged or cut short ({error}).", f"檔案已損壞或不完整（{error}）。"
            ),
            at(path),
            Words("Download or copy it again.", "請重新下載或複製。"),
        ) from None


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as stream:
        magic = stream.read(3)
    if magic == b"BZh":
        return bz2.open(path)
    if magic.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(path))
    return path.open("rb")


def _numbered(path: Path, text: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text, 1):
        if _SURROGATE.search(line):
            raise InputError(
                Words("The bytes are not UTF-8.", "這不是 UTF-8 編碼。"),
                at(path, line_place(number)),
                Words("Save it as UTF-8.", "請另存為 UTF-8。"),
            )
        # Files that were joined end to end have a byte-order mark at each seam.
        yield number, line.removeprefix("\ufeff").rstrip("\0\x1a")


def _json_lines(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[Article]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(
                Words("This is not valid JSON.", "這不是有效的 JSON。"),
                at(path, line_place(number)),
                Words("Correct or remove the line.", "請修正或刪除這一行。"),
            ) from None
        yield _article(path, line_place(number), record)


def _article(path: Path, place: Words, record: Any) -> Article:
    fields = record if isinstance(record, dict) else {}
    names = [fields.get(name) for name in ("id", "title", "url")]
    if isinstance(fields.get("text"), str) and all(
        isinstance(name, str | int | None) for name in names
    ):
        given_id, title, url = ("" if name is None else str(name).strip() for name in names)
        if given_id or title:
            return Article(given_id or title, title, url, fields["text"])
    hint = Words("Give lessons as textbooks.", "課文請以課本的方式提供。", ("textbooks",))
    raise InputError(
        Words(
            'An article needs "text" and an "id" or "title", as strings.',
            '條目需要 "text"，以及 "id" 或 "title"，而且都是字串。',
        ),
        at(path, place),
        hint if "paragraphs" in fields else NOTHING,
    )


def _extracted(path: Path, lines: Iterator[tuple[int, str]]) -> Iterator[Article]:
    for number, line in lines:
        if not line.strip():
            continue
        opening = _DOC.fullmatch(line.lstrip())
        if opening is None:
            raise InputError(
                Words(
                    'Expected <doc id="…" url="…" title="…">.',
                    '這裡應該是 <doc id="…" url="…" title="…">。',
                ),
                at(path, line_place(number)),
                _EXTRACT_AGAIN,
            )
        body = []
        for _, inner in lines:
            if inner.strip() == "</doc>" or _DOC.fullmatch(inner):
                break
            body.append(inner)
        else:
            inner = ""
        if inner.strip() != "</doc>":
            raise InputError(
                Words("This <doc> is never closed.", "這個 <doc> 沒有結尾。"),
                at(path, line_place(number)),
                _EXTRACT_AGAIN,
            )
        page_id, url, title = map(html.unescape, opening.groups())
        yield Article(page_id, title, url, html.unescape("".join(body)))

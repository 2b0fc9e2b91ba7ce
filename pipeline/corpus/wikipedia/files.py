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
from pipeline.errors import InputError

_HEAD_BYTES = 4096
_DOC = re.compile(r'<doc id="(.*?)"(?: revid=".*?")? url="(.*?)" title="(.*)">\s*')
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_articles(path: Path, note: Callable[[str], None]) -> Iterator[Article]:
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
                raise InputError(
                    f"{path} is {'not a Wikipedia file' if start else 'empty'}. Give a MediaWiki "
                    "XML dump, WikiExtractor's output or article JSON Lines."
                )
    except (EOFError, OSError, UnicodeError, zlib.error) as error:
        raise InputError(
            f"{path} is damaged or cut short ({error}). Download or copy it again."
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
            raise InputError(f"{path}, line {number}: the bytes are not UTF-8; save it as UTF-8.")
        # Files that were joined end to end have a byte-order mark at each seam.
        yield number, line.removeprefix("\ufeff").rstrip("\0\x1a")


def _json_lines(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[Article]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(f"{path}, line {number}: not valid JSON; mend or remove it.") from None
        yield _article(path, f"line {number}", record)


def _article(path: Path, place: str, record: Any) -> Article:
    fields = record if isinstance(record, dict) else {}
    names = [fields.get(name) for name in ("id", "title", "url")]
    if isinstance(fields.get("text"), str) and all(
        isinstance(name, str | int | None) for name in names
    ):
        given_id, title, url = ("" if name is None else str(name).strip() for name in names)
        if given_id or title:
            return Article(given_id or title, title, url, fields["text"])
    hint = "; give lessons with --textbooks" if "paragraphs" in fields else ""
    raise InputError(
        f'{path}, {place}: an article needs "text" and an "id" or "title", as strings{hint}.'
    )


def _extracted(path: Path, lines: Iterator[tuple[int, str]]) -> Iterator[Article]:
    for number, line in lines:
        if not line.strip():
            continue
        opening = _DOC.fullmatch(line.lstrip())
        if opening is None:
            raise InputError(
                f'{path}, line {number}: expected <doc id="…" url="…" title="…">; mend the line '
                "or run WikiExtractor again."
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
                f"{path}, line {number}: this <doc> is never closed; run WikiExtractor again."
            )
        page_id, url, title = map(html.unescape, opening.groups())
        yield Article(page_id, title, url, html.unescape("".join(body)))

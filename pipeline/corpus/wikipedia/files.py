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
from collections.abc import Iterable, Iterator
from itertools import groupby, repeat
from operator import itemgetter
from pathlib import Path
from typing import IO, Any, cast

from pipeline.corpus.wikipedia.article import Article, Page
from pipeline.corpus.wikipedia.structured import pages_of, parquet_records
from pipeline.documents.json_records import json_records
from pipeline.documents.lines import line_place
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.words import Words

FORMATS = Words(
    "Give Parquet, an XML or CirrusSearch dump, WikiExtractor's output or article JSON Lines.",
    "請提供 Parquet 檔、XML 或 CirrusSearch 傾印檔、WikiExtractor 的輸出，或條目的 JSON Lines。",
)
Place = tuple[int, int]
"""An offset at which reading can start, and a page's number from there, from 1."""
START: Place = (0, 0)

_EXTRACT_AGAIN = Words("Run WikiExtractor again.", "請重新執行 WikiExtractor。")
_HEAD_BYTES = 4096
_FILE_NAME = re.compile(
    r".+\.parquet|(?:wiki_\d+|.+\.(?:jsonl|ndjson|xml(?:-p\d+p\d+)?)"
    r"|.+(?:cirrussearch|_content-).+\.json)(?:\.bz2|\.gz)?",
    re.IGNORECASE,
)
_DOC = re.compile(r'<doc id="(.*?)"(?: revid=".*?")? url="(.*?)" title="(.*)">\s*')
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_wikipedia_file(path: Path) -> bool:
    """Whether a file that was found in a folder is worth reading, by its name."""
    return _FILE_NAME.fullmatch(path.name) is not None


def read_articles(path: Path) -> Iterator[Article]:
    with path.open("rb") as file:
        yield from (page for _, page in read_pages(path, file) if isinstance(page, Article))


def read_pages(path: Path, file: IO[bytes], after: Place = START) -> Iterator[tuple[Place, Page]]:
    """`file` is `path`, opened: its position tells the caller how far the reading is."""
    try:
        for offset, pages in groupby(_by_format(path, file, after[0]), itemgetter(0)):
            for number, (_, page) in enumerate(pages, 1):
                if (offset, number) > after:
                    yield (offset, number), page
    except (EOFError, OSError, UnicodeError, zlib.error) as error:
        raise InputError(
            Words(
                f"The file is damaged or cut short ({error}).", f"檔案已損壞或不完整（{error}）。"
            ),
            at(path),
            Words("Download or copy it again.", "請重新下載或複製。"),
        ) from None


def _unpacked(file: IO[bytes]) -> IO[bytes]:
    magic = file.read(3)
    file.seek(0)
    if magic == b"BZh":
        return bz2.open(file)
    return cast(IO[bytes], gzip.open(file)) if magic.startswith(b"\x1f\x8b") else file


def _by_format(path: Path, file: IO[bytes], offset: int) -> Iterable[tuple[int, Page]]:
    """The format is told from the content: WikiExtractor's files have no suffix."""
    stream = _unpacked(file)
    head = stream.read(_HEAD_BYTES)
    stream.seek(0)
    if head.startswith(b"PAR1"):
        return zip(repeat(0), pages_of(path, parquet_records(stream)))
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if wide else "utf-8-sig"
    start = head.decode(encoding, "ignore").lstrip()
    if start.startswith("<") and not start.startswith("<doc "):
        from pipeline.corpus.wikipedia.dump import bzip2_pieces, plain_pieces, read_dump

        is_bzip2 = isinstance(stream, bz2.BZ2File)
        pieces = bzip2_pieces(file, offset) if is_bzip2 else plain_pieces(stream)
        return read_dump(path, pieces, is_bare=start.startswith("<page"))
    return zip(repeat(0), _from_lines(path, start, _numbered(path, stream, encoding)))


def _from_lines(path: Path, start: str, lines: Iterator[tuple[int, str]]) -> Iterator[Page]:
    if start.startswith("<"):
        return _extracted(path, lines)
    if start.startswith("[") or re.match(r"\{\s*\n", start):
        return pages_of(path, json_records(path, "".join(line for _, line in lines)))
    if start.startswith("{"):
        return pages_of(path, _json_lines(path, lines))
    what = Words("This is not a Wikipedia file.", "這不是維基百科的檔案。")
    raise InputError(
        what if start else Words("The file is empty.", "檔案是空的。"), at(path), FORMATS
    )


def _numbered(path: Path, stream: IO[bytes], encoding: str) -> Iterator[tuple[int, str]]:
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    for number, line in enumerate(text, 1):
        if _SURROGATE.search(line):
            raise InputError(
                Words("The bytes are not UTF-8.", "這不是 UTF-8 編碼。"),
                at(path, line_place(number)),
                Words("Save it as UTF-8.", "請另存為 UTF-8。"),
            )
        # Files that were joined end to end have a byte-order mark at each seam.
        yield number, line.removeprefix("\ufeff").rstrip("\0\x1a")
    text.detach()  # or it would close the caller's file


def _json_lines(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[Words, Any]]:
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
        yield line_place(number), record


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

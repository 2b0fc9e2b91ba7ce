"""The articles of a MediaWiki XML dump, one page in memory at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, repeat, takewhile
from pathlib import Path
from typing import IO, Any

from lxml import etree

from pipeline.corpus.wikipedia import bzip2
from pipeline.corpus.wikipedia.article import SITE, Article, LeftOut, Page, article_url
from pipeline.documents.lines import line_place
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.words import Words

_BLOCK_BYTES = 1 << 16
_PAGE = b"<page>"
_REDIRECT = re.compile(r"\s*#\s*(?:redirect|重定向|重新導向)", re.IGNORECASE)


Pieces = Iterable[tuple[int, bytes]]
"""Of XML, each with an offset in the file from which its pages can be read again."""


def plain_pieces(stream: IO[bytes]) -> Pieces:
    return zip(repeat(0), iter(partial(stream.read, _BLOCK_BYTES), b""))


def bzip2_pieces(file: IO[bytes], offset: int) -> Pieces:
    """What stands before the first page, and then the pages from the block at `offset` on."""
    yield from takewhile(lambda piece: not piece[0], _cut_at_pages(file, 0))
    yield from (piece for piece in _cut_at_pages(file, offset) if piece[0])


def read_dump(path: Path, pieces: Pieces, *, is_bare: bool) -> Iterator[tuple[int, Page]]:
    """Each page with its piece's offset. `is_bare` says that they were cut out of a dump."""
    if is_bare:
        pieces = chain([(0, b"<mediawiki>")], pieces, [(0, b"</mediawiki>")])
    site = SITE
    for offset, element in _elements(path, pieces):
        if etree.QName(element).localname == "page":
            yield offset, _page(element, site)
        elif "/wiki/" in (main_page := element.findtext("{*}base", "")):
            site = main_page.partition("/wiki/")[0] + "/wiki/"


def _cut_at_pages(file: IO[bytes], offset: int) -> Pieces:
    """A page belongs to the block in which it starts; what precedes every page, to offset 0."""
    owner = 0
    for block_offset, block in bzip2.blocks(file, offset):
        rest_of_page, opening, pages = block.partition(_PAGE)
        yield owner, rest_of_page
        if opening:
            owner = block_offset
            yield owner, opening + pages


def _page(element: Any, site: str) -> Page:
    title = element.findtext("{*}title", "").strip()
    wikitext = element.findtext("{*}revision[last()]/{*}text", "")
    if element.findtext("{*}ns", "0").strip() != "0":
        return LeftOut.OTHER_NAMESPACE
    if element.find("{*}redirect") is not None or _REDIRECT.match(wikitext):
        return LeftOut.REDIRECT
    if not title:
        return LeftOut.NO_TITLE
    page_id = element.findtext("{*}id", "").strip() or title
    return Article(page_id, title, article_url(title, site), wikitext, is_wikitext=True)


def _elements(path: Path, pieces: Pieces) -> Iterator[tuple[int, Any]]:
    parser = etree.XMLPullParser(
        tag=("{*}page", "{*}siteinfo"), resolve_entities=False, remove_comments=True
    )
    try:
        for offset, piece in pieces:
            parser.feed(piece)
            for _, element in parser.read_events():
                yield offset, element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(
            Words(
                f"The XML is damaged or cut short ({error.msg}).",
                f"XML 已損壞或不完整（{error.msg}）。",
            ),
            at(path, line_place(error.lineno)),
            Words("Download or export it again.", "請重新下載或匯出。"),
        ) from None

"""The articles of a MediaWiki XML dump, one page in memory at a time."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from lxml import etree

from pipeline.corpus.wikipedia.article import (
    OTHER_NAMESPACES,
    REDIRECTS,
    SITE,
    Article,
    article_url,
)
from pipeline.documents.lines import line_place
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.words import Words

_BLOCK_BYTES = 1 << 16
_BARE_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<page[\s>]")
_REDIRECT = re.compile(r"\s*#\s*(?:redirect|重定向|重新導向)", re.IGNORECASE)


def read_dump(path: Path, stream: IO[bytes], left_out: Counter[Words]) -> Iterator[Article]:
    site = SITE
    for element in _elements(path, stream):
        if etree.QName(element).localname == "siteinfo":
            main_page = element.findtext("{*}base", "")
            site = main_page.partition("/wiki/")[0] + "/wiki/" if "/wiki/" in main_page else SITE
            continue
        title = element.findtext("{*}title", "").strip()
        wikitext = element.findtext("{*}revision[last()]/{*}text", "")
        if element.findtext("{*}ns", "0").strip() != "0":
            left_out[OTHER_NAMESPACES] += 1
        elif element.find("{*}redirect") is not None or _REDIRECT.match(wikitext):
            left_out[REDIRECTS] += 1
        elif not title:
            left_out[Words("pages without a title", "沒有標題的頁面")] += 1
        else:
            page_id = element.findtext("{*}id", "").strip() or title
            yield Article(page_id, title, article_url(title, site), wikitext, is_wikitext=True)


def _elements(path: Path, stream: IO[bytes]) -> Iterator[Any]:
    parser = etree.XMLPullParser(
        tag=("{*}page", "{*}siteinfo"), resolve_entities=False, remove_comments=True
    )
    try:
        for block in _blocks(stream):
            parser.feed(block)
            for _, element in parser.read_events():
                yield element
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


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Pages that were cut out of a dump get back the element around them."""
    block = stream.read(_BLOCK_BYTES)
    is_bare = _BARE_PAGE.match(block)
    if is_bare:
        yield b"<mediawiki>"
    while block:
        yield block
        block = stream.read(_BLOCK_BYTES)
    if is_bare:
        yield b"</mediawiki>"

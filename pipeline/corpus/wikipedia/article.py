"""An encyclopedia article, from a file or from the web."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import quote

from pipeline.words import Words

SITE = "https://zh.wikipedia.org/wiki/"
REDIRECTS = Words("redirects", "重新導向頁")
OTHER_NAMESPACES = Words("pages of other namespaces", "其他命名空間的頁面")

_UNSAFE_IN_URL = re.compile(r'[\x00-\x20"#%<>?\[\\\]^`{|}]')


@dataclass(frozen=True, slots=True)
class Article:
    id: str
    title: str
    url: str
    text: str
    """Plain text, a paragraph to a line, unless `is_wikitext`."""
    is_wikitext: bool = False
    """Parsing is left for later, so that it can be shared among processes."""
    other_titles: tuple[str, ...] = ()


def article_url(title: str, site: str = SITE) -> str:
    """Chinese stays unescaped: the address is printed in reports, for people to read."""
    return site + _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), title.replace(" ", "_"))

"""An encyclopedia article, from a file or from the web."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import quote

from pipeline.words import Words

SITE = "https://zh.wikipedia.org/wiki/"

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


class LeftOut(StrEnum):
    """Why a page gives no passages."""

    REDIRECT = "redirects"
    OTHER_NAMESPACE = "pages of other namespaces"
    NO_TITLE = "pages without a title"
    NO_TEXT = "articles without text"

    def note(self, count: int) -> Words:
        chinese = {
            LeftOut.REDIRECT: "重新導向頁",
            LeftOut.OTHER_NAMESPACE: "其他命名空間的頁面",
            LeftOut.NO_TITLE: "沒有標題的頁面",
            LeftOut.NO_TEXT: "沒有內文的條目",
        }[self]
        return Words(f"left out {self}: {count:,}", f"已略過{chinese}：{count:,}")


Page = Article | LeftOut


def article_url(title: str, site: str = SITE) -> str:
    """Chinese stays unescaped: the address is printed in reports, for people to read."""
    return site + _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), title.replace(" ", "_"))

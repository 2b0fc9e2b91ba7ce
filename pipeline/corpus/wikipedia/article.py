"""An encyclopedia article, from a file or from the web."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import quote

SITE = "https://zh.wikipedia.org/wiki/"

_UNSAFE_IN_URL = re.compile(r'[\x00-\x20"#%<>?\[\\\]^`{|}]')


@dataclass(frozen=True, slots=True)
class Article:
    id: str
    title: str
    url: str
    text: str
    """Plain text, a paragraph to a line."""


def article_url(title: str, site: str = SITE) -> str:
    """Chinese stays unescaped: the address is printed in reports, for people to read."""
    return site + _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), title.replace(" ", "_"))

"""A page of wikitext to plain text, a paragraph to a line.

The steps are MediaWiki's own: tags, then brackets, then what a line starts with. A parser that
builds a tree is several times slower, and backtracks over whatever an editor left unclosed.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator

from pipeline.corpus.wikipedia.variants import Wordings
from pipeline.corpus.wikipedia.wikitext.brackets import expand
from pipeline.corpus.wikipedia.wikitext.lists import paragraphs
from pipeline.corpus.wikipedia.wikitext.tables import without_tables
from pipeline.corpus.wikipedia.wikitext.tags import unshielded, without_tags
from pipeline.corpus.wikipedia.wikitext.templates import Templates
from pipeline.text.folding import fold

_BACK_MATTER = re.compile(
    r"(?:参考\w{0,2}|参[见看阅]|另见|[注註][释解记脚]|[脚附备][注註]|外部[链连][接结]|延伸阅读"
    r"|相关(?:条目|[链连][接结])|(?:资料)?来源|[与及和、])+"
)
_LONGEST_BACK_MATTER = 20
_LETTER = re.compile(r"[^\W\d_]")
_ENTITY = re.compile(r"&#?\w{1,10};")


def is_back_matter(heading: str) -> bool:
    """Whether a section holds references and links, not knowledge."""
    folded = fold(heading).strip()
    return len(folded) <= _LONGEST_BACK_MATTER and _BACK_MATTER.fullmatch(folded) is not None


def plain_text(wikitext: str, title: str, wordings: Wordings) -> str:
    """Infoboxes come last, so that the article opens with its definition."""
    templates = Templates(title, wordings)
    markup = unshielded(expand(without_tags(wikitext), templates.text, wordings.shown))
    prose = paragraphs(_body(without_tables(markup.split("\n"))))
    text = "\n".join(filter(_LETTER.search, [*prose, *map(unshielded, templates.infoboxes)]))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _body(lines: Iterable[str]) -> Iterator[str]:
    """With an empty line for each heading, and without the back matter."""
    skipped_level = None
    for line in lines:
        if line.startswith("=") and line.rstrip().endswith("="):
            level = len(line) - len(line.lstrip("="))
            if skipped_level is None or level <= skipped_level:
                skipped_level = level if is_back_matter(line.strip().strip("=")) else None
            yield ""
        elif skipped_level is None:
            yield line

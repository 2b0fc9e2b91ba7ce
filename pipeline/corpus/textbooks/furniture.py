"""A textbook's lines without its page numbers and running heads."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pipeline.documents.lines import Line

LESSON_TITLE = re.compile(
    r"(?:第\s*[\d一二三四五六七八九十百]+\s*(?P<unit>[課课章節节]|[單单]\s*元)"
    r"|(?P<leading>[單单]元|(?i:lesson|chapter|unit))\s*[\d一二三四五六七八九十]+)[^。，；]{0,40}"
)
CLOSED = re.compile(r"[。！？!?.：:…][」』”’）)]{0,4}$")
_PAGE_NUMBER = re.compile(
    r"\s*+(?:(?P<bare>\d{1,4})|[-–—\s]*+\d{1,4}[-–—\s]*+"
    r"|第\s*+\d++\s*+[頁页](?:\W*+共\s*+\d++\s*+[頁页])?)"
)
_SHORTEST_PAGE = 3
_FIRST_YEAR = 200
_MOST_PAGES = 1000


def without_furniture(lines: Sequence[Line]) -> list[Line]:
    """Page numbers, and short lines that recur beside them or at the edges of pages."""
    filled = [index for index, line in enumerate(lines) if line.text]
    numbers = _page_numbers(lines, filled)
    edges = {
        index
        for pair in pairwise(filled)
        if numbers.intersection(pair) or lines[pair[0]].page != lines[pair[1]].page
        for index in pair
        if len(lines[index].text) < 40 and "。" not in lines[index].text
    } | set(filled[:1])
    signatures = {index: lines[index].text.strip("0123456789 \t\u3000") for index in edges}
    seen = Counter(signatures.values())
    titles: set[str] = set()
    dropped = set(numbers)
    for index in sorted(edges - numbers):
        signature = signatures[index]
        # A running head may repeat the lesson's title, whose first appearance must stay.
        first_title = signature not in titles and LESSON_TITLE.fullmatch(signature)
        titles.add(signature)
        if signature and seen[signature] > 1 and not first_title and not lines[index].heading:
            dropped.add(index)
    kept: list[Line] = []
    interrupted = False
    for index, line in enumerate(lines):
        if index in dropped:
            while kept and not kept[-1].text:
                kept.pop()
            interrupted = bool(kept) and not CLOSED.search(kept[-1].text)
            kept += [] if interrupted else [Line("")]
        elif line.text or not interrupted:
            kept.append(line)
            interrupted = False
    return kept


def _page_numbers(lines: Sequence[Line], filled: Sequence[int]) -> set[int]:
    """A bare number may be a year: a large one, a heading, or one of several close together."""
    matches = ((n, _PAGE_NUMBER.fullmatch(lines[index].text)) for n, index in enumerate(filled))
    found = {n: match for n, match in matches if match}
    bare = {n: int(match["bare"]) for n, match in found.items() if match["bare"]}
    counting, timeline = set(), set()
    for before, after in pairwise(bare):
        step, near = bare[after] - bare[before], after - before <= _SHORTEST_PAGE
        if step == 1 or (step == 2 and not near):
            counting |= {before, after}
        elif near:
            timeline |= {before, after}

    def is_year(n: int) -> bool:
        line = lines[filled[n]]
        if bare[n] >= _MOST_PAGES or n in timeline:
            return True
        at_edge = any(lines[near].page != line.page for near in filled[max(0, n - 1) : n + 2])
        return not at_edge and bool(line.heading or (bare[n] >= _FIRST_YEAR and n not in counting))

    return {filled[n] for n in found if n not in bare or not is_year(n)}

"""Running heads, page numbers, logos and labels in the side margins."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pipeline.documents.layout import cues
from pipeline.documents.layout.page import MARGIN, Glyph, body_size
from pipeline.documents.layout.region import Region
from pipeline.documents.layout.rows import Run, rows_of, runs_of

_PAGE_NUMBER = re.compile(r"[-–—~\s]*\d{1,4}[-–—~\s]*")
_KEYS_IN_THE_MARGIN = "對錯对错是否"


@dataclass(frozen=True, slots=True, eq=False)
class _Edge:
    """What stands in a page's top or bottom margin."""

    page: int
    text: str
    block: Run | Region

    @property
    def signature(self) -> str:
        return re.sub(r"[\W\d]+", "", self.text)


def remove_furniture(pages: Sequence[Region]) -> None:
    """Only what repeats from page to page is a running head, however near the edge it stands."""
    em = body_size(glyph for page in pages for glyph in page.glyphs)
    found = [list(_edges(number, page)) for number, page in enumerate(pages)]
    alike = defaultdict(list)
    for edge in (edge for edges in found for edge in edges):
        alike[edge.signature].append(edge)
    logos = _logos(pages)
    for page, edges in zip(pages, found, strict=True):
        dropped = {
            edge.block
            for edge in edges
            if any(_repeats(edge, other, em) for other in alike[edge.signature])
            or _is_page_number(edge, page, em)
        }
        runs = [block for block in dropped if isinstance(block, Run)]
        # The first page's title may also head the others.
        gone = {g for r in runs if page is not pages[0] or r.size < 1.2 * em for g in r.glyphs}
        page.glyphs = _without_side_labels([g for g in page.glyphs if g not in gone], em)
        page.parts = [p for p in page.parts if p not in dropped and p.picture not in logos]


def _edges(number: int, page: Region) -> Iterator[_Edge]:
    """Whatever is level with content, or further from the edge, is content too."""
    top, bottom = MARGIN * page.box.height, (1 - MARGIN) * page.box.height
    runs = runs_of(page.glyphs)
    content = [run.box for run in runs if cues.is_content(run.text) or run.text.endswith("。")]
    head = min([top, *(box.top for box in content if box.middle < top)])
    foot = max([bottom, *(box.bottom for box in content if box.middle > bottom)])
    yield from (_Edge(number, run.text, run) for run in runs if not head < run.box.middle < foot)
    for part in page.parts:
        if not (part.caption or top < part.box.middle < bottom):
            text = "".join(glyph.text for row in rows_of(part.all_glyphs()) for glyph in row)
            if not cues.is_content(text):
                yield _Edge(number, text, part)


def _repeats(edge: _Edge, other: _Edge, em: float) -> bool:
    """At one height. Bare numbers must also count the pages, or they could be questions'."""
    box, others = edge.block.box, other.block.box
    if edge.page == other.page or abs(box.middle - others.middle) > em:
        return False
    if isinstance(edge.block, Region):
        return abs(box.width - others.width) < em and abs(box.height - others.height) < em
    numbers = (map(int, re.findall(r"\d{1,9}", each.text)) for each in (edge, other))
    steps = {after - before for before, after in zip(*numbers, strict=False)}
    return bool(edge.signature) or other.page - edge.page in steps


def _is_page_number(edge: _Edge, page: Region, em: float) -> bool:
    """A number that stands apart on the first or the last row."""
    if not (isinstance(edge.block, Run) and _PAGE_NUMBER.fullmatch(edge.text)):
        return False
    own = edge.block.box
    others = [glyph.box for glyph in page.glyphs if not own.holds(glyph.box)]
    if any(box.gap_down(own) < 0 and box.gap_across(own) < 6 * em for box in others):
        return False
    first = all(box.middle > own.top for box in others)
    return first or all(box.middle < own.bottom for box in others)


def _logos(pages: Sequence[Region]) -> set[bytes]:
    """Pictures without a caption that stand at the same place on most pages."""
    places = defaultdict(set)
    for number, page in enumerate(pages):
        for part in page.parts:
            if part.picture and not part.caption:
                places[part.picture, part.box].add(number)
    return {picture for (picture, _), on in places.items() if len(on) > max(1, len(pages) / 2)}


def _without_side_labels(glyphs: list[Glyph], em: float) -> list[Glyph]:
    """Drop words that are written downwards, left or right of all the running text."""
    runs = runs_of(glyphs)
    lines = [run.box for run in runs if len(run.glyphs) > 1]
    if not lines:
        return glyphs
    left, right = min(box.left for box in lines), max(box.right for box in lines)
    lone = [
        run.glyphs[0]
        for run in runs
        if run.text.isalpha() and not run.text.isascii() and run.text not in _KEYS_IN_THE_MARGIN
        if not left - em / 2 < run.box.centre < right + em / 2
    ]
    stacked = {
        glyph
        for pair in pairwise(sorted(lone, key=lambda g: (g.box.centre > left, g.box.top)))
        if pair[0].box.gap_across(pair[1].box) < 0
        for glyph in pair
    }
    return [glyph for glyph in glyphs if glyph not in stacked]

"""Running heads, page numbers, logos and labels in the side margins."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pipeline.documents.layout import cues
from pipeline.documents.layout.page import Box, Glyph, body_size
from pipeline.documents.layout.region import Region
from pipeline.documents.layout.rows import Run, rows_of, runs_of

_MARGIN = 0.12
_PAGE_NUMBER = re.compile(r"[-–—~\s]*\d{1,4}[-–—~\s]*")
_CONTENT = (cues.NUMBER, cues.OPTION, cues.KEY_OR_GROUP, cues.CAPTION, cues.HEADING)


@dataclass(frozen=True, slots=True, eq=False)
class _Candidate:
    page: int
    """Its position among the pages."""
    box: Box
    text: str
    block: Run | Region


def remove_furniture(pages: Sequence[Region]) -> None:
    """Only what repeats from page to page is a running head, however near the edge it stands."""
    em = body_size(glyph for page in pages for glyph in page.glyphs)
    found = [list(_candidates(number, page)) for number, page in enumerate(pages)]
    alike = defaultdict(list)
    for each in (each for candidates in found for each in candidates):
        alike[_signature(each)].append(each)
    for page, candidates in zip(pages, found, strict=True):
        repeated = [
            each
            for each in candidates
            if any(_repeats(each, other, em) for other in alike[_signature(each)])
        ]
        dropped = [each.block for each in (*repeated, *_page_numbers(page, candidates, em))]
        # The first page's title may also head the others.
        kept = [b for b in dropped if page is pages[0] and isinstance(b, Run) and b.size > 1.2 * em]
        gone = {g for b in dropped if isinstance(b, Run) and b not in kept for g in b.glyphs}
        page.glyphs = [glyph for glyph in page.glyphs if glyph not in gone]
        page.parts = [part for part in page.parts if part not in dropped]
        page.glyphs = _without_side_labels(page.glyphs, em)


def _candidates(number: int, page: Region) -> Iterator[_Candidate]:
    top, bottom = _MARGIN * page.box.height, (1 - _MARGIN) * page.box.height
    runs = [run for run in runs_of(page.glyphs) if not top < run.box.middle < bottom]
    content = [run.box for run in runs if _is_content(run.text)]
    for run in runs:
        # Whatever is level with content, or nearer the page's middle, is content too.
        if not any(
            run.box.middle > box.top
            if box.middle < top > run.box.middle
            else run.box.middle < box.bottom and box.middle > bottom < run.box.middle
            for box in content
        ):
            yield _Candidate(number, run.box, run.text, run)
    for part in page.parts:
        if not part.caption and (part.picture or not top < part.box.middle < bottom):
            text = "".join(glyph.text for row in rows_of(part.all_glyphs()) for glyph in row)
            if not cues.KEY_OR_GROUP.match(text):
                inner = top < part.box.middle < bottom
                yield _Candidate(number, part.box, f"{part.picture!r}" if inner else text, part)


def _is_content(text: str) -> bool:
    if _PAGE_NUMBER.fullmatch(text) or len(text) < 2:
        return False
    return any(cue.match(text) for cue in _CONTENT) or text.endswith("？")


def _signature(each: _Candidate) -> str:
    return re.sub(r"[\W\d]+", "", each.text)


def _repeats(each: _Candidate, other: _Candidate, em: float) -> bool:
    """Its numbers, if it has any, are the same or count the pages."""
    if each.page == other.page or abs(each.box.middle - other.box.middle) > em:
        return False
    numbers = [[int(n) for n in re.findall(r"\d{1,9}", one.text)] for one in (each, other)]
    steps = {after - before for before, after in zip(*numbers, strict=False)}
    return steps <= {0, other.page - each.page} or each.text.strip("0123456789 ") not in (
        "",
        each.text,
    )


def _page_numbers(
    page: Region, candidates: Sequence[_Candidate], em: float
) -> Iterator[_Candidate]:
    """A number that is alone on the first or the last row."""
    for each in candidates:
        if isinstance(each.block, Run) and _PAGE_NUMBER.fullmatch(each.text):
            others = [g.box for g in page.glyphs if g not in each.block.glyphs]
            above = any(box.middle < each.box.top for box in others)
            below = any(box.middle > each.box.bottom for box in others)
            if (
                not (above and below)
                and all(box.gap(each.box) > em / 2 for box in others)
                and not any(
                    box.gap_down(each.box) < 0 and box.gap_across(each.box) < 6 * em
                    for box in others
                )
            ):
                yield each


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
        if len(run.glyphs) == 1 and run.text.isalpha() and not run.text.isascii()
        if not left - em / 2 < run.box.centre < right + em / 2 and run.text not in "對錯对错是否"
    ]
    stacked = {
        glyph
        for pair in pairwise(sorted(lone, key=lambda g: (g.box.centre > left, g.box.top)))
        if pair[0].box.gap_across(pair[1].box) < 0
        for glyph in pair
    }
    return [glyph for glyph in glyphs if glyph not in stacked]

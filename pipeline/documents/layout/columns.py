"""Runs and regions to columns, in the order in which they are read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median

from pipeline.documents.layout import cues
from pipeline.documents.layout.page import Box, around
from pipeline.documents.layout.region import Region
from pipeline.documents.layout.rows import Run, rows_of

Block = Run | Region

_MOST_SPLITS = 3
_CANDIDATES = 12
_NARROWEST = 9
"""In ems."""


def columns_of(blocks: Sequence[Block], em: float, splits: int = _MOST_SPLITS) -> list[list[Block]]:
    """A title across the page is a column too: it closes those above and opens those below."""
    for gutter in _gutters(blocks, em) if splits else ():
        columns: list[list[Block]] = [[]]
        for band in _bands(blocks, gutter):
            left = [block for block in band if block.box.centre < gutter]
            right = [block for block in band if block.box.centre >= gutter]
            whole = 2 * len(band) > len(blocks)
            crossed = any(_crosses(block, gutter) for block in band)
            if not crossed and _are_columns(_lines(left), _lines(right), gutter, em, whole):
                columns += (*columns_of(left, em, splits - 1), *columns_of(right, em, splits - 1))
                columns.append([])
            else:
                columns[-1] += band
        if len(columns) > 1:
            return [column for column in columns if column]
    return [list(blocks)]


def _gutters(blocks: Sequence[Block], em: float) -> list[float]:
    """A gutter lies just left of where runs begin. Those that the fewest cross come first."""
    runs = [block for block in blocks if isinstance(block, Run)]
    if len(runs) < 3:
        return []
    whole = around(run.box for run in runs)
    starts = {round(run.box.left - 0.3 * em) for run in runs}
    ranked = sorted(
        (sum(_crosses(run, x) for run in runs), x)
        for x in starts
        if x > whole.left + _NARROWEST * em
    )
    return [x for _, x in ranked[:_CANDIDATES]]


def _crosses(block: Block, x: float) -> bool:
    if isinstance(block, Run):
        return block.box.left < x < block.box.right
    return block.box.left + 0.2 * block.box.width < x < block.box.right - 0.2 * block.box.width


def _bands(blocks: Sequence[Block], gutter: float) -> Iterator[list[Block]]:
    """From the top down, the stretches in which the gutter is crossed and those where it is not."""
    across = [
        block.box
        for block in blocks
        if _crosses(block, gutter)
        or (isinstance(block, Run) and cues.FORM_FIELD.search(block.text))
    ]
    across += _footer(blocks)
    for _, band in groupby(
        sorted(blocks, key=lambda block: block.box.middle),
        lambda block: any(box.top <= block.box.middle <= box.bottom for box in across),
    ):
        yield list(band)


def _footer(blocks: Sequence[Block]) -> list[Box]:
    """A few words alone below all else come last, and not at the end of the column above them."""
    last = max(blocks, key=lambda block: block.box.bottom)
    if not isinstance(last, Run) or cues.is_content(last.text):
        return []
    alone = all(block is last or block.box.gap_down(last.box) > last.size for block in blocks)
    return [last.box] if alone and not re.search("[，。]", last.text) else []


def _lines(blocks: Sequence[Block]) -> list[Run]:
    glyphs = (glyph for block in blocks if isinstance(block, Run) for glyph in block.glyphs)
    return [Run.of(row) for row in rows_of(glyphs)]


def _are_columns(
    left: Sequence[Run], right: Sequence[Run], gutter: float, em: float, whole: bool
) -> bool:
    """Whether both sides are running text, and not options or cells set side by side.

    `whole` says that they make up most of the page.
    """
    near = [line for line in right if line.box.left < gutter + 5 * em]
    texts = [line.text for line in right]
    if len(left) < 2 or not near or sum(map(len, texts)) < 3 * sum(len(t.split()) for t in texts):
        return False
    if any(cues.QUESTION.match(line.text) and not _is_paired(line, left) for line in near):
        return whole or len(right) > 2
    if 2 * sum(_is_paired(line, left) for line in near) > len(near):
        return False
    if min(len(left), len(near)) > 3 and all(_is_prose(side, em) for side in (left, right)):
        # A few lines may have a gap at the same place by chance. They were then drawn in one go.
        ends = {line.glyphs[-1].order + 1 for line in left}
        return whole or 2 * sum(line.glyphs[0].order in ends for line in right) < len(right)
    # The end of a question or a paragraph may be all that is carried over to the second column.
    carried = abs(right[0].box.top - left[0].box.top) < 2 * em and len(left) > len(right) + 2
    worded = all(cues.OPTION.match(text) or len(text) > 3 for text in texts[:-1])
    closed = cues.OPTION.match(texts[0]) or any(text.endswith(("。", "？")) for text in texts)
    return whole and carried and worded and bool(closed) and right[0] in near


def _is_paired(line: Run, left: Sequence[Run]) -> bool:
    """Whether it is an option with an earlier one of its question to its left."""
    label = cues.OPTION.match(line.text)
    mate = next((each for each in left if each.box.gap_down(line.box) < -0.5 * line.size), None)
    if label is None or mate is None:
        return False
    earlier = [each[0] for each in cues.OPTION.finditer(mate.text)]
    return any(len(each) == len(label[0]) and each < label[0] for each in earlier)


def _is_prose(lines: Sequence[Run], em: float) -> bool:
    return median(line.box.width for line in lines) > 0.8 * _NARROWEST * em

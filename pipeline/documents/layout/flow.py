"""Regions to lines, with each table, box and picture hung on the line beside it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from pipeline.documents.layout import cues
from pipeline.documents.layout.columns import Block, columns_of
from pipeline.documents.layout.page import Glyph, around, body_size
from pipeline.documents.layout.region import Region
from pipeline.documents.layout.rows import Row, Run, rows_of, runs_of, words_of
from pipeline.documents.lines import PICTURE, Aside, Line, page_place, unwrap

_LEAST_WORDING = 10
_LEAST_CELLS = 4


@dataclass(frozen=True, slots=True)
class Flow:
    page: int
    heading_level: Callable[[Row], int]

    def lines(self, region: Region) -> list[Line]:
        """An aside with no line before it hangs on an empty one."""
        em = body_size(region.glyphs)
        blocks: list[Block] = [*runs_of(region.glyphs), *region.parts]
        return [line for column in columns_of(blocks, em) for line in self._column(column)]

    def _column(self, blocks: Sequence[Block]) -> list[Line]:
        rows = rows_of(g for block in blocks if isinstance(block, Run) for g in block.glyphs)
        placed: list[tuple[float, Row | Region]] = [(row[0].box.top, row) for row in rows]
        placed += ((block.box.middle, block) for block in blocks if isinstance(block, Region))
        lines: list[Line] = []
        for _, each in sorted(placed, key=lambda pair: pair[0]):
            if not isinstance(each, Region):
                lines.append(self._line(each))
                continue
            cells = [self.lines(cell) for cell in each.parts] if each.rows else []
            if self._lays_out(each, cells):
                lines += self._cell_by_cell(each, cells)
            else:
                last = lines.pop() if lines else self._plain("")
                lines.append(replace(last, asides=(*last.asides, self._aside(each, cells))))
        return lines

    def _line(self, row: Row) -> Line:
        words = [
            (around(g.box for g in w).centre, "".join(g.text for g in w)) for w in words_of(row)
        ]
        text = " ".join(word for _, word in words)
        return replace(self._plain(text), heading=self.heading_level(row), words=tuple(words))

    def _plain(self, text: str) -> Line:
        return Line(text, page_place(self.page), self.page)

    def _lays_out(self, frame: Region, cells: Sequence[Sequence[Line]]) -> bool:
        """Whether the frame only arranges the running text: a page's border, a grid of options."""
        texts = [line.text for cell in cells for line in cell]
        if frame.pictured or not texts:
            return False
        lettered = sum(len(cues.LETTERED.findall(t)) for t in texts if cues.LETTERED.match(t))
        asked = any(cues.QUESTION.match(text) for text in texts)
        if lettered > 1 and (asked or not frame.caption or lettered > 3):
            return True
        rows = [
            " ".join(cells[n][0].text for n in dict.fromkeys(r) if cells[n]) for r in frame.rows
        ]
        if any(cues.SLOT.match(text) for text in (*texts, *rows)):
            return True
        numbered = sum(bool(cues.QUESTION.match(row) and "？" in row) for row in (*texts, *rows))
        return not frame.caption and numbered > 2

    def _cell_by_cell(self, frame: Region, cells: Sequence[Sequence[Line]]) -> Iterator[Line]:
        """A cell of one line, such as a question's number, opens the next cell's first line."""
        seen: set[int] = set()
        for row in frame.rows:
            opening: list[Line] = []
            for number in dict.fromkeys(row):
                if number in seen or not cells[number]:
                    continue
                seen.add(number)
                opening.append(cells[number][0])
                if len(cells[number]) > 1:
                    yield from (_side_by_side(opening), *cells[number][1:])
                    opening = []
            if opening:
                yield _side_by_side(opening)

    def _aside(self, region: Region, cells: Sequence[Sequence[Line]]) -> Aside:
        notes = [self._line(row) for row in rows_of(region.glyphs)]
        rows = [runs_of(row) for row in rows_of(region.all_glyphs())]
        spread = 2 * sum(len(runs) > 1 for runs in rows) > len(rows) > 1
        nested = any(cell.parts for cell in region.parts)
        if region.picture and (nested or sum(map(bool, cells)) < _LEAST_CELLS):
            lines = [self._plain(text) for text in _wording(region.all_glyphs())]
        elif cells and len(region.rows[0]) > 1:
            lines = [*self._table(region, cells), *notes]
        elif not cells or (spread and not nested):  # no rules part its columns
            lines = [self._plain("\t".join(run.text for run in runs)) for runs in rows]
        else:
            lines = [*(line for cell in cells for line in cell), *notes]
        flat = tuple(replace(line, heading=0) for line in lines)
        return Aside(flat, region.caption, region.picture)

    def _table(self, frame: Region, cells: Sequence[Sequence[Line]]) -> Iterator[Line]:
        texts = [unwrap("\n".join(line.text for line in cell)) for cell in cells]
        inner = [[aside for line in cell for aside in line.asides] for cell in cells]
        for row in frame.rows:
            words = tuple(
                (frame.parts[n].box.centre, texts[n]) for n in dict.fromkeys(row) if texts[n]
            )
            asides = tuple(inner[n].pop(0) for n in row for _ in range(len(inner[n])))
            if words or asides:
                text = "\t".join(texts[number] for number in row)
                yield replace(self._plain(text), words=words, asides=asides)


def _side_by_side(lines: Sequence[Line]) -> Line:
    return replace(
        lines[0],
        text=" ".join(line.text for line in lines),
        words=tuple(word for line in lines for word in line.words),
        asides=tuple(aside for line in lines for aside in line.asides),
    )


def _wording(glyphs: Sequence[Glyph]) -> Iterator[str]:
    """The paragraphs in a picture, such as a speech bubble. Its short labels say nothing alone."""
    blocks: list[list[Run]] = []
    for run in runs_of(glyphs):
        above = (
            block
            for block in blocks
            if block[-1].box.gap_across(run.box) < 0 and block[-1].box.gap_down(run.box) < run.size
        )
        if (block := next(above, None)) is None:
            blocks.append(block := [])
        block.append(run)
    for block in blocks:
        text = unwrap("\n".join(run.text for run in block))
        text = text.replace(PICTURE, "").replace("_", "")
        if sum(map(str.isalpha, text)) >= _LEAST_WORDING and re.search("[，。、！？：]", text):
            yield text

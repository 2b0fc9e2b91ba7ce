"""Pieces of ink to figures, each with its labels and its caption."""

from __future__ import annotations

from collections.abc import Sequence

from pipeline.documents.layout import cues
from pipeline.documents.layout.gaps import picture_after, picture_within
from pipeline.documents.layout.page import Box, Glyph, around
from pipeline.documents.layout.prose import is_caption, prose_among
from pipeline.documents.layout.region import Region
from pipeline.documents.layout.rows import Run, runs_of

# In ems: how far each may stand from the rest of its figure.
_PIECE_GAP = 3.0
_FRAME_GAP = 1.0
_LABEL_GAP = 1.3
_CAPTION_GAP = 2.5


def gather_figures(region: Region, em: float) -> None:
    """Add the region's figures to its parts, and take their text from its own."""
    runs = runs_of(region.glyphs)
    # A page's background is no figure.
    pieces = [box for box in region.pieces if box.area < 1500 * em * em]
    prose = prose_among(runs, pieces, em)
    captions = [run for run in runs if is_caption(run)]
    labels = [run for run in runs if run not in prose and run not in captions]
    solid = [run.box for run in prose if not cues.LETTERED.fullmatch(run.text)]
    in_prose = [glyph for run in prose for glyph in run.glyphs]
    figures = []
    symbols: list[Glyph] = []
    for piece in pieces:
        if symbol := picture_within(in_prose, piece, em):
            if not any(symbol.box.gap(each.box) < 0 for each in symbols):
                symbols.append(symbol)
        elif sum(box.area * box.share_in(piece) for box in solid) < 0.15 * piece.area:
            figures.append(Region(piece, pictured=True))
    barriers = [*solid, *(run.box for run in captions)]
    parts = _merged([*region.parts, *figures], barriers, captions, em)
    parts = [part for part in parts if not part.pictured or _is_sizeable(part.box, em)]
    for part in parts:
        _take_labels(part, labels, em)
    taken = [caption for caption in captions if _give_caption(caption, parts, labels, em)]
    for run in runs:
        if cues.LETTERED.fullmatch(run.text) and _mark_option(run, runs, parts, em):
            region.glyphs.append(picture_after(run.glyphs[-1], run.box))
    gone = {glyph for part in parts for glyph in part.glyphs}
    gone.update(glyph for caption in taken for glyph in caption.glyphs)
    region.glyphs = [glyph for glyph in region.glyphs if glyph not in gone] + symbols
    region.parts, region.pieces = parts, []


def _merged(
    parts: Sequence[Region], barriers: Sequence[Box], captions: Sequence[Run], em: float
) -> list[Region]:
    """Join the pictures that only white space parts, and the frames that are drawn into them."""
    tables = [run.box for run in captions if cues.names_a_table(run.text)]
    apart = [p for p in parts if p.rows and any(p.box.gap(box) < _LABEL_GAP * em for box in tables)]
    left = sorted((part for part in parts if part not in apart), key=lambda part: -part.box.area)
    for figure in [part for part in left if part.pictured]:
        while figure in left and (
            other := next((p for p in left if _joins(figure, p, barriers, captions, em)), None)
        ):
            left.remove(other)
            figure.box = around((figure.box, other.box))
            figure.glyphs += other.all_glyphs()
            figure.caption = figure.caption or other.caption
    return [*apart, *left]


def _joins(
    figure: Region, other: Region, barriers: Sequence[Box], captions: Sequence[Run], em: float
) -> bool:
    gap = figure.box.gap(other.box)
    if other is figure or gap > (_FRAME_GAP if other.rows else _PIECE_GAP) * em:
        return False
    if other.box.share_in(figure.box) > 0.5:
        return True
    if other.rows and (other.box.width > 20 * em or not _is_sizeable(figure.box, 0.6 * em)):
        return False
    own, others = (
        {run for run in captions if _caption_gap(run, part.box) < _LABEL_GAP * em}
        for part in (figure, other)
    )
    if own and others and own.isdisjoint(others):
        return False
    whole = around((figure.box, other.box))
    return not any(
        (box.share_in(whole) - box.share_in(figure.box) - box.share_in(other.box)) * box.area
        > 0.7 * em * em
        for box in barriers
    )


def _is_sizeable(box: Box, em: float) -> bool:
    return min(box.width, box.height) > em and box.area > 5 * em * em


def _take_labels(part: Region, labels: list[Run], em: float) -> None:
    """A picture takes all around it, and a table only the notes above and below it."""

    def belongs(run: Run) -> bool:
        if not part.rows:
            return part.box.gap(run.box) < _LABEL_GAP * em
        return bool(cues.SOURCE.match(run.text)) and _caption_gap(run, part.box) < 2 * em

    while taken := [run for run in labels if belongs(run)]:
        labels[:] = [run for run in labels if run not in taken]
        part.glyphs += (glyph for run in taken for glyph in run.glyphs)
        part.box = around((part.box, *(run.box for run in taken)))


def _give_caption(caption: Run, parts: list[Region], labels: list[Run], em: float) -> bool:
    table = cues.names_a_table(caption.text)

    def distance(part: Region) -> float:
        # A table's caption is usually above it, and a picture's below.
        unusual = (part.box.middle > caption.box.middle) != table
        beside = part.box.gap(caption.box) + em
        return min(beside, _caption_gap(caption, part.box)) + em * (unusual + bool(part.caption))

    part = min(parts, key=distance, default=None)
    if part is None or distance(part) > (_CAPTION_GAP + 1) * em:
        # What it names has no rules around it, and is made of the short runs nearby.
        part = Region(
            caption.box._replace(left=caption.box.left - 8 * em, right=caption.box.right + 8 * em)
        )
        _take_labels(part, labels, 1.5 * em)
        if not part.glyphs:
            return False
        part.box = around(glyph.box for glyph in part.glyphs)
        parts.append(part)
    part.caption = f"{part.caption} {caption.text}".strip()
    part.box = around((part.box, caption.box))
    if not table:
        part.pictured = True
        for inner in part.parts:
            for each in inner.family():
                each.pictured = False
    return True


def _caption_gap(run: Run, box: Box) -> float:
    return box.gap_down(run.box) if box.gap_across(run.box) < 0 else float("inf")


def _mark_option(label: Run, runs: Sequence[Run], parts: Sequence[Region], em: float) -> bool:
    """Whether a label without text is a picture's. The picture is then cut out with it."""
    figure = min(
        (part for part in parts if part.pictured),
        key=lambda part: part.box.gap(label.box),
        default=None,
    )
    if figure is None or figure.box.gap(label.box) > _PIECE_GAP * 1.5 * em:
        return False
    worded = any(
        0 <= run.box.left - label.box.right < 1.5 * em
        and run.box.gap_down(label.box) < -0.5 * em
        and run.glyphs[0] not in figure.glyphs
        for run in runs
    )
    if not worded:
        figure.box = around((figure.box, label.box))
    return not worded

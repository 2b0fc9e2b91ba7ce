"""Which runs are running text, as opposed to the labels and captions of a figure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from pipeline.documents.layout import cues
from pipeline.documents.layout.page import Box
from pipeline.documents.layout.rows import Run

_LONG = 10
_LONGER_THAN_ANY_LABEL = 20


def prose_among(runs: Sequence[Run], pieces: Sequence[Box], em: float) -> set[Run]:
    """Long lines, those that open a question or an option, and those that line up with these."""
    runs = [run for run in runs if not is_caption(run) and not cues.SOURCE.match(run.text)]
    covered = {run for run in runs if any(run.box.share_in(box) > 0.7 for box in pieces)}
    prose = {run for run in runs if _shows_itself(run, run in covered, em)}
    margins = Counter(round(run.box.left / em * 2) for run in prose if run.box.width > _LONG * em)
    prose |= {
        run
        for run in runs
        if run not in covered and run.size > 0.9 * em and sum(map(str.isalpha, run.text)) > 1
        if margins[round(run.box.left / em * 2)] > 1
    }
    doubtful = [run for run in runs if run not in prose]
    for run in (*doubtful, *reversed(doubtful)):
        if any(_goes_with(run, other, run in covered, em) for other in prose):
            prose.add(run)
    return prose


def is_caption(run: Run) -> bool:
    return bool(cues.CAPTION.fullmatch(run.text))


def _shows_itself(run: Run, covered: bool, em: float) -> bool:
    text = run.text
    if cues.LETTERED.match(text) and (text[0] in "(（" or not covered):
        return True
    if run.size < 0.8 * em:
        return False
    # A title is often set on a banner, and a question may be printed over a school's crest.
    titles = run.size > 1.2 * em and sum(map(str.isalpha, text)) > 3
    if titles or cues.HEADING.match(text) or cues.SLOT.match(text):
        return True
    if covered:
        asks = cues.NUMBER.match(text) and run.box.width > _LONG * em
        return bool(asks) or run.box.width > _LONGER_THAN_ANY_LABEL * em
    opens = cues.NUMBER.match(text) or cues.OPTION.match(text)
    named = len(text) > 2 and cues.KEY_OR_GROUP.match(text)
    return bool(opens or named) or run.box.width > _LONG * em or text.endswith(("？", "?"))


def _goes_with(run: Run, other: Run, covered: bool, em: float) -> bool:
    """Whether it is the line above or below `other`, or follows its number or label."""
    drop = abs(run.box.middle - other.box.middle)
    if drop > 2.2 * em or abs(run.size - other.size) > 0.15 * em:
        return False
    if drop < 0.3 * em:
        opener = (len(other.text) < 8 and cues.NUMBER.match(other.text)) or len(other.text) < 4
        return bool(opener) and not covered and 0 < run.box.left - other.box.right < 2 * em
    bare_label = cues.LETTERED.fullmatch(other.text)
    return not bare_label and abs(run.box.left - other.box.left) < 0.6 * em

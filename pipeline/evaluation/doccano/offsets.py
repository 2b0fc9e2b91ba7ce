"""From a span's offsets to the sentences that it touches.

An export does not say how it counts: a browser takes 𠀋 as two units, and may take CRLF as one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.evaluation.doccano.files import Marking
from pipeline.evaluation.doccano.text import split

UNITS = ("utf-16", "characters")


@dataclass(frozen=True, slots=True)
class _Counting:
    unit: str
    crlf_is_one: bool

    def __str__(self) -> str:
        return self.unit + ", with CRLF as one" * self.crlf_is_one

    def places(self, text: str) -> Sequence[int | None]:
        """The place in `text` of each offset; None inside a character."""
        places: list[int | None] = []
        for place, character in enumerate(text):
            if not (self.crlf_is_one and place and text[place - 1 : place + 1] == "\r\n"):
                wide = self.unit == "utf-16" and character > "\uffff"
                places += [place, None] if wide else [place]
        return [*places, len(text)]


@dataclass(frozen=True, slots=True)
class Located:
    sentences: frozenset[int]
    lost: tuple[tuple[int, int], ...]
    """Spans that lie outside the text or touch no sentence."""
    guess: str = ""
    """How the offsets were counted, if another way gives other sentences."""


@dataclass(frozen=True, slots=True)
class _Attempt:
    located: Located
    faults: int
    edges_met: int


def locate(markings: Sequence[Marking], unit: str | None = None) -> list[Located]:
    """For one file's markings. The best count keeps spans off the bars and on sentences' edges."""
    countings = [_Counting(u, crlf) for u in ([unit] if unit else UNITS) for crlf in (False, True)]
    attempts = [{way: _attempt(marking, way) for way in countings} for marking in markings]
    fit = {way: sum(a[way].edges_met - 2 * a[way].faults for a in attempts) for way in countings}
    located = []
    for tried in attempts:
        _, _, place = min((tried[w].faults, -fit[w], at) for at, w in enumerate(countings))
        best = tried[countings[place]].located
        matters = any(other.located.sentences != best.sentences for other in tried.values())
        located.append(Located(best.sentences, best.lost, str(countings[place]) * matters))
    return located


def _attempt(marking: Marking, counting: _Counting) -> _Attempt:
    text = marking.text
    plain = "\r\n" not in text and max(text, default="") <= "\uffff"
    places = range(len(text) + 1) if plain else counting.places(text)
    parts = split(text)
    touched: set[int] = set()
    lost, faults, edges_met = [], 0, 0
    for first, last in marking.spans:
        start, end = (places[first], places[last]) if 0 <= first < last < len(places) else (0, 0)
        if start is None or end is None:
            start = end = 0
        found = [at for at, part in enumerate(parts) if part.start < end and start < part.end]
        if not found:
            lost.append((first, last))
            faults += 3
            continue
        touched.update(found)
        opening, closing = parts[found[0]].start, parts[found[-1]].end
        faults += (start < opening) + (end > closing)
        edges_met += (start == opening) + (end == closing)
    return _Attempt(Located(frozenset(touched), tuple(lost)), faults, edges_met)

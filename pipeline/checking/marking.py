"""Mark the words in which two sentences differ."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from pipeline.checking.records import Marked
from pipeline.text.aligned import aligned
from pipeline.text.quantities.numerals import NUMERAL, value_of

_CLAUSE_END = re.compile("[,;:。?!\n]")
# The share of a clause that a claim must repeat, for the rest of it to be about the same thing.
_BEARS = 0.3
_COUNT = re.compile(rf"({NUMERAL}) ?([\w%])")
_PARTICLES = frozenset("的了是在有和与及为也都就而其这那之于")


class _Word(NamedTuple):
    text: str
    """Folded."""
    start: int
    clause: int


def plain(text: str) -> Marked:
    return ((text, False),)


def edits(old: str, new: str) -> tuple[Marked, Marked]:
    """Every word that was taken out of `old`, and every word that was put into `new`."""
    before, after = _words(old), _words(new)
    lost, gained = _unmatched(before, after)
    return _marked(old, lost), _marked(new, gained)


def conflict(claim: str, sentence: str) -> tuple[Marked, Marked]:
    """What only the claim says, and what the sentence says instead in the clauses that bear on it.

    A claim is a paraphrase, so a word that merely stands elsewhere in the other is not marked,
    and where the two count the same thing differently, only the numbers are.
    """
    in_claim, in_sentence = aligned(claim), aligned(sentence)
    if (ours := _other_numbers(in_claim, in_sentence)) and (
        theirs := _other_numbers(in_sentence, in_claim)
    ):
        return _marked(claim, ours), _marked(sentence, theirs)
    stated = _words(sentence)
    lost, gained = _unmatched(_words(claim), stated)
    bearing = {
        clause
        for clause, words in groupby(stated, attrgetter("clause"))
        if fmean(word.text in in_claim for word in words for _ in word.text) >= _BEARS
    }
    gained = [word for word in gained if word.clause in bearing] or gained
    return (
        _marked(claim, _absent(lost, in_sentence) or _absent(lost, "")),
        _marked(sentence, _absent(gained, in_claim) or _absent(gained, "")),
    )


def mentions(sentence: str, options: Iterable[str], beside: str = "") -> Marked:
    """Each option where the sentence has it whole, or else its words that `beside` lacks."""
    folded, found = aligned(sentence), list[_Word]()
    for option in map(aligned, options):
        if (start := folded.find(option)) >= 0:
            found.append(_Word(option, start, 0))
        else:
            found += _absent([w for w in _words(sentence) if w.text in option], aligned(beside))
    return _marked(sentence, found)


def _other_numbers(text: str, other: str) -> list[_Word]:
    """The numbers that `other` does not give, of a unit that it gives some number of."""
    given = {(value_of(found[1]), found[2]) for found in _COUNT.finditer(other)}
    units = {unit for _, unit in given}
    return [
        _Word(found[1], found.start(), 0)
        for found in _COUNT.finditer(text)
        if found[2] in units and (value_of(found[1]), found[2]) not in given
    ]


def _words(text: str) -> list[_Word]:
    import rjieba

    cut = rjieba.cut(aligned(text))
    starts = accumulate(map(len, cut), initial=0)
    clauses = accumulate(bool(_CLAUSE_END.match(word)) for word in cut)
    words = map(_Word, cut, starts, clauses)
    return [word for word in words if any(map(str.isalnum, word.text))]


def _unmatched(one: Sequence[_Word], other: Sequence[_Word]) -> tuple[list[_Word], list[_Word]]:
    before, after = ([word.text for word in words] for words in (one, other))
    lost: list[_Word] = []
    gained: list[_Word] = []
    for _, start, end, begin, stop in SequenceMatcher(None, before, after, False).get_opcodes():
        # The same characters may be cut into words differently.
        if "".join(before[start:end]) != "".join(after[begin:stop]):
            lost += one[start:end]
            gained += other[begin:stop]
    return lost, gained


def _absent(words: Sequence[_Word], other: str) -> list[_Word]:
    return [word for word in words if word.text not in other and word.text not in _PARTICLES]


def _marked(text: str, words: Collection[_Word]) -> Marked:
    places = {at for word in words for at in range(word.start, word.start + len(word.text))}
    runs = groupby(range(len(text)), places.__contains__)
    return tuple(("".join(text[at] for at in run), marked) for marked, run in runs)

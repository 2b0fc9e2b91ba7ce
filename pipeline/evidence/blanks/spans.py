"""The stretches of a sentence that could be a key: whole words, inside one clause."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache

from pipeline.evidence.blanks.cloze import Cloze
from pipeline.text.aligned import aligned
from pipeline.text.quantities.numerals import NUMERAL

LONGEST_TERM = 8
_LONGEST = 10
_MOST_WORDS = 6
_BARRIER = re.compile(r"[^\w.%·‧•/~\-]|(?<!\d)\.")
NUMBER = re.compile(f"{NUMERAL}%?")
_GROUPED = re.compile(r"(?<=\d),(?=\d{3})")
# rjieba's tags for particles, prepositions and conjunctions.
_GRAMMAR = frozenset("upc")
_NEVER_AT_AN_EDGE = frozenset("的了是在也都就而之于被把并等")
FUNCTION_CHARACTERS = _NEVER_AT_AN_EDGE | frozenset("和与及或为由从向对到用经有以")
_GLUED = re.compile("(^[{0}]|[{0}]$)".format("".join(sorted(FUNCTION_CHARACTERS))))


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    tag: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@lru_cache(maxsize=1024)
def words_of(sentence: str) -> tuple[Word, ...]:
    """For each character, the folded word that holds it."""
    import rjieba

    folded = aligned(sentence).encode(errors="replace").decode()
    in_dictionary = set(rjieba.cut(folded, False))
    found: list[Word] = []
    for text, tag in rjieba.tag(folded):
        # A guess at an unknown name often takes in the word beside it: 由林, 米粉经.
        for piece in [text] if text in in_dictionary else filter(None, _GLUED.split(text)):
            is_glued = piece != text and piece in FUNCTION_CHARACTERS
            short_tag = "p" if is_glued else tag[:2] if tag[0] == "n" else tag[0]
            found += [Word(piece, short_tag, len(found))] * len(piece)
    return tuple(found)


def spans(sentence: str, cloze: Cloze, terms: Container[str]) -> Iterator[tuple[int, int]]:
    text, words = aligned(sentence), words_of(sentence)
    cuts = {word.start for word in words} | {len(text)}
    cuts |= {edge for number in NUMBER.finditer(text) for edge in number.span()}
    # The stem may hold a part of a word, as in （　）溪.
    cuts |= {at + 1 for at, character in enumerate(text) if cloze.left.endswith(character)}
    cuts |= {at for at, character in enumerate(text) if cloze.right.startswith(character)}
    # A word of the dictionary may be found across the edge of a name, too.
    cuts |= {word.start + 1 for word in words if word.text[0] in FUNCTION_CHARACTERS}
    cuts |= {word.end - 1 for word in words if word.text[-1] in FUNCTION_CHARACTERS}
    known = [
        (start, end)
        for start in range(len(text))
        for end in range(start + 2, min(start + LONGEST_TERM, len(text)) + 1)
        if text[start:end] in terms
    ]
    cuts |= {edge for span in known for edge in span if span[1] - span[0] > 2}
    # Unknown words of three or four characters are often cut too long, as 米粉經 for 米粉.
    cuts |= {word.end - 1 for word in words if len(word.text) > 2 and word.tag[0] in "nx"}
    edges = sorted(cuts)
    plain = _GROUPED.sub("0", text)
    for place, start in enumerate(edges[:-1]):
        if _is_grammar(words[start]):
            continue
        for end in edges[place + 1 : place + 1 + _MOST_WORDS]:
            if end - start > _LONGEST or _BARRIER.search(plain, start, end):
                break
            span = text[start:end]
            is_given = span in cloze.left or span in cloze.right
            # 排湾族 would stutter in （　）族.
            stutters = end - start > 2 and span[-1] == cloze.right[:1] != text[end : end + 1]
            if not (_is_grammar(words[end - 1]) or is_given or stutters):
                yield start, end


def _is_grammar(word: Word) -> bool:
    is_known = len(word.text) > 1 or word.text in FUNCTION_CHARACTERS
    return word.text in _NEVER_AT_AN_EDGE or (word.tag in _GRAMMAR and is_known)

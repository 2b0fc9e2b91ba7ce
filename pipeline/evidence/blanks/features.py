"""What speaks for a span as a blank's key: its sentence, its neighbours and its own shape."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from os.path import commonprefix

from pipeline.evidence.blanks.cloze import Cloze
from pipeline.evidence.blanks.spans import FUNCTION_CHARACTERS, spans, words_of
from pipeline.evidence.term_weights import share, weigh
from pipeline.text.aligned import aligned
from pipeline.text.folding import sentences
from pipeline.text.overlap import terms_of
from pipeline.text.quantities.numerals import NUMERAL

Row = dict[str, float]

_MOST_SENTENCES = 5
_LONGEST_SENTENCE = 300
# Shares are small beside the features that are 0 or 1, and would be held back by the penalty.
_SCALE = 4
_NEAR, _FAR = 0.8, 0.95
_NUMBER = re.compile(f"{NUMERAL}%?")
_PAUSE = re.compile("[,;:。]")
_ITEM_END = re.compile("[,;:。、或]")
_NAMING = re.compile("(?:[称叫名][之为作做]*|是)$")
_DEFINING = re.compile("[」”]?(?:[:;\\-—–─]|,?(?:是指|就是|指|是|又[称叫名]))")
_JOINS = "、和与及或"
_LINK = re.compile("(?:就?是|称之?[为作做]|叫做?|为|有|了|到|在|于)+$")


@dataclass(frozen=True, slots=True)
class Candidate:
    paragraph: int
    sentence: str
    text: str
    parts: tuple[Row, ...]
    """Its features, in rows that it may share with other candidates."""


def candidates(
    cloze: Cloze, paragraphs: Sequence[str], trust: Sequence[float], terms: Mapping[str, int]
) -> list[Candidate]:
    """The spans of the sentences most like the stem. `terms` grades words that are often keys."""
    cut = [[one.strip()[:_LONGEST_SENTENCE] for one in sentences(text)] for text in paragraphs]
    weights = weigh(cloze.terms, [terms_of(one) for own in cut for one in own])
    offers = []
    for at, own in enumerate(cut):
        whole = share(weights, terms_of(paragraphs[at]))
        for place, sentence in enumerate(own):
            held = terms_of(sentence)
            row = {
                "sentence": share(weights, held),
                "with_previous": share(weights, held | terms_of(own[max(place - 1, 0)])),
                "with_next": share(weights, held | terms_of(own[min(place + 1, len(own) - 1)])),
                "paragraph": whole,
                "opening": whole * (place == 0),
            }
            row = {name: _SCALE * value for name, value in row.items()}
            offers.append(
                (trust[at] * (2 * row["sentence"] + sum(row.values())), at, sentence, row)
            )
    best = sorted(offers, key=lambda offer: -offer[0])[:_MOST_SENTENCES]
    top = max((row["sentence"] for *_, row in best), default=0.0)
    for _, _, sentence, row in best:
        held = terms_of(sentence)
        row["behind"] = math.log((row["sentence"] + 0.1) / (top + 0.1))
        row["filled"] = _SCALE * len(held & cloze.terms) / (len(held) + 10)
        row["size"] = math.log(len(sentence) + 1)
    everything = aligned("\n".join(paragraphs))
    return [
        Candidate(at, sentence, sentence[start:end], (row, *parts))
        for _, at, sentence, row in best
        if row["paragraph"]
        for start, end, parts in _Sentence(sentence, cloze, weights, everything, terms).described()
    ]


class _Sentence:
    def __init__(
        self, sentence: str, cloze: Cloze, weights: Row, everything: str, terms: Mapping[str, int]
    ) -> None:
        self._terms = terms
        self._sentence, self._cloze, self._everything = sentence, cloze, everything
        self._text, self._words = aligned(sentence), words_of(sentence)
        self._stem = f"{cloze.left}□{cloze.right}"
        text = self._text
        # Each term of the stem: its weight, its places here, and its side of the blank.
        self._found = [
            (weight, [m.start() for m in re.finditer(term, text)], term in cloze.left, len(term))
            for term, weight in weights.items()
            if term in text
        ]
        self._paired = [
            text[max(at - 1, 0) : at + 1] in self._stem or text[at : at + 2] in self._stem
            for at in range(len(text))
        ]
        self._head = _LINK.sub("", cloze.left)[-1:]
        self._asks_name = bool(_NAMING.search(cloze.left) or _DEFINING.match(cloze.right))

    def described(self) -> Iterator[tuple[int, int, tuple[Row, ...]]]:
        opening, closing = cache(self._opening), cache(self._closing)
        for start, end in spans(self._sentence, self._cloze, self._terms):
            yield start, end, (opening(start), closing(end), self._inside(start, end))

    def _opening(self, start: int) -> Row:
        before, cloze = self._text[:start][::-1], self._cloze
        row = self._edge("left", before, cloze.left[::-1], cloze.right, start, start - 1)
        return row | self._nearness("left", start, -1)

    def _closing(self, end: int) -> Row:
        after, cloze = self._text[end:], self._cloze
        row = self._edge("right", after, cloze.right, cloze.left[::-1], end - 1, end)
        return row | self._nearness("right", end, 1)

    def _edge(self, side: str, beyond: str, same: str, other: str, inner: int, outer: int) -> Row:
        """`beyond` runs away from the span, and `same` and `other` away from the blank."""
        word = self._words[inner]
        neighbour = self._words[outer] if beyond else None
        neighbour_tag = neighbour.tag if neighbour else "x"
        neighbour_text = neighbour.text if neighbour else "。"
        beyond = beyond.lstrip("「」“”『』")
        matched = len(commonprefix([beyond, same])) if same[:1].isalnum() else 0
        cue = same[:1] if same[:1].isalnum() else "。"
        nearby = [one for one in same[:4] if one.isalnum() and one not in "的是了在"]
        names = (
            f"match={min(matched, 5)}",
            f"loose={sum(one in beyond[:5] for one in nearby)}",
            f"crossed={sum(one.isalnum() and one in beyond[:6] for one in other[:5])}",
            f"tag={word.tag}",
            f"size={min(len(word.text), 4)}",
            f"tags={word.tag} {neighbour_tag}",
            f"function={self._text[inner] in FUNCTION_CHARACTERS} {beyond[:1] in FUNCTION_CHARACTERS}",
            f"sizes={min(len(word.text), 3)} {min(len(neighbour_text), 3)} {neighbour_tag}",
            f"character={self._text[inner]}",
            f"neighbour={neighbour_text}",
            f"cue_tag={cue} {word.tag}",
            f"cue_neighbour={cue} {neighbour_text}",
            f"splits={neighbour is word} {bool(matched)}",
            f"asked={word.text in self._stem} {neighbour_text in self._stem} {neighbour_tag[0]}",
            f"repeats={self._text[inner] == cue} {self._text[inner] in same[:3]}",
            f"listed={neighbour_text in _JOINS} {same[:1] in tuple(_JOINS)}"
            f" {any(one.isalnum() and one in self._stem for one in beyond[1:3])}",
        )
        return {f"{side}_{name}": 1.0 for name in names}

    def _nearness(self, side: str, edge: int, step: int) -> Row:
        """The weight of the stem's terms on one side of the span, fading with distance."""
        pause = _PAUSE.search(self._text[edge:] if step > 0 else self._text[:edge][::-1])
        clause = pause.start() if pause else len(self._text)
        item_end = _ITEM_END.search(self._text[edge:] if step > 0 else self._text[:edge][::-1])
        item = item_end.start() if item_end else len(self._text)
        row: Row = {}
        for weight, places, is_left, size in self._found:
            gaps = (at - edge if step > 0 else edge - at - size for at in places)
            gap = min((gap for gap in gaps if gap >= 0), default=None)
            if gap is not None:
                order = "same" if is_left == (step < 0) else "crossed"
                for name, value in (
                    ("near", _NEAR**gap),
                    ("far", _FAR**gap),
                    ("clause", gap < clause),
                    ("item", gap < item),
                ):
                    key = f"{side}_{order}_{name}"
                    row[key] = row.get(key, 0.0) + _SCALE * weight * value
        return row

    def _inside(self, start: int, end: int) -> Row:
        text, cloze = self._text, self._cloze
        span, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
        words = list(dict.fromkeys(self._words[start:end]))
        count = self._everything.count(span)
        is_number = bool(_NUMBER.fullmatch(span))
        # A span that is always found inside the same longer one is a fragment of it.
        longer = (
            max(
                self._everything.count(one)
                for one in (before + span, span + after)
                if one.isalnum()
            )
            if (before + span).isalnum() or (span + after).isalnum()
            else 0
        )
        names = [
            f"length={min(len(span), 9)}",
            f"shape={' '.join(word.tag[0] for word in words[:4])}",
            f"closed={not before.isalnum()} {not after.isalnum()}",
            f"count={min(count, 4)} {longer >= count}",
            f"head={self._head} {span[-1]}",
            f"head_tag={self._head} {words[-1].tag}",
            f"echo={span[-1] == self._head} {span[-1] in self._stem}",
            f"number={is_number} {cloze.right[:1]}",
            f"number_unit={is_number} {after == cloze.right[:1]}",
            f"number_lead={is_number} {cloze.left[-1:]}",
            *(f"holds={word.text}" for word in words[1:-1] if len(word.text) == 1),
        ]
        grade = self._terms.get(span, 0)
        is_whole = not before.isalnum() or before in _JOINS + "的"
        names += [
            f"term={grade} {min(len(span), 5)}",
            f"term_asked={bool(grade)} {sum(self._paired[start:end]) > 0}",
            f"term_inside={bool(grade)} {self._is_inside_term(start, end)}",
            f"defined={not before.isalnum()} {bool(_DEFINING.match(text, end))} {self._asks_name}",
            f"named={bool(_NAMING.search(text, max(0, start - 4), start - (before == '「')))} {self._asks_name}",
            f"asked_ends={span[:2] in self._stem} {span[-2:] in self._stem} {is_whole}",
        ]
        if before and before in "「“『《" and after and after in "」”』》":
            names.append("quoted")
        return dict.fromkeys(names, 1.0) | {
            "asked_characters": sum(one in self._stem for one in span) / len(span),
            "asked_pairs": sum(self._paired[start:end]) / len(span),
            "asked_words": sum(len(w.text) > 1 and w.text in self._stem for w in words),
        }

    def _is_inside_term(self, start: int, end: int) -> bool:
        """Whether a longer term that the stem does not give away holds the span."""
        text = self._text
        return any(
            text[start - left : end + right] in self._terms
            for left in range(min(start, 2) + 1)
            for right in range(4)
            if left or (right and end + right <= len(text))
            if not (left and self._cloze.left.endswith(text[start - left : start]))
            if not (right and self._cloze.right.startswith(text[end : end + right]))
        )

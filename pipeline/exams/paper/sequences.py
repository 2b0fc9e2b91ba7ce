"""The grammar's second step: which markers form the sequence of questions.

A number in a list, a decimal or a wrapped line looks like a question's number. What tells them
apart is whether it continues the count, whether the question before it is complete, and whether
options follow it.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from pipeline.exams.blanks import masked
from pipeline.exams.draft import Kind
from pipeline.exams.paper.answers import ANSWER_LABEL
from pipeline.exams.paper.markers import Marker, Style, find_markers
from pipeline.exams.paper.options import LABELS

_FIRST_LABEL = re.compile(r"[(（\[] ?[AＡa1１] ?[)）\]]|(?<![A-Za-z])[AＡ][.、．:：)） ]|①")
_SECOND_LABEL = re.compile(r"[(（\[] ?[BＢb2２] ?[)）\]]|(?<![A-Za-z])[BＢ][.、．:：)） ]|②")
_CLOSED_LABEL = re.compile(r"(?:[(（]|(?<!\S))(\w)[)）]")
_ONLY_A_FIGURE = re.compile(r"[\d.,]*+ ?[^\s？?。]{0,4}(?:$|\s[(（]?\w[)）])", re.MULTILINE)
_ENDS_A_SENTENCE = re.compile(r"[^\n]*[？?。]")
_STRONG = (Style.SLOTTED, Style.PLAIN)
_OPTION_LENGTH = 200
_LOOKAHEAD = 30
_LONGEST_LIST = 6
_WIDEST_GAP = 3


def question_starts(text: str, kind: Kind, previous: int) -> list[Marker]:
    """`previous` is the last number of the section before, from which this one may count on."""
    return list(_Sequence(text, kind, previous).starts())


class _Sequence:
    def __init__(self, text: str, kind: Kind, previous: int) -> None:
        self._text = text
        self._optionless = kind in (Kind.TRUE_FALSE, Kind.FILL_IN, Kind.WRITTEN)
        self._markers = find_markers(masked(text) if kind is Kind.FILL_IN else text)
        self._firsts = [match.start() for match in _FIRST_LABEL.finditer(text)]
        self._closers = sorted(
            match.start() for each in (_SECOND_LABEL, ANSWER_LABEL) for match in each.finditer(text)
        )
        self._current: Marker | None = None
        self._expected = previous + 1
        self._listed = 0
        """The last number of a list inside the current question."""

    def starts(self) -> Iterator[Marker]:
        for index, marker in enumerate(self._markers):
            if self._begins_question(index):
                yield marker
                self._current, self._listed = marker, 0
                self._expected = (marker.number or self._expected) + 1
            elif marker.style is not Style.BRACKETED and marker.number in (1, self._listed + 1):
                self._listed = marker.number or 0

    def _begins_question(self, index: int) -> bool:
        marker = self._markers[index]
        if self._labels_an_option(marker):
            return False
        if marker.style is Style.SLOTTED:
            return True
        if marker.style is Style.PLAIN:
            return self._current is None or self._plain_begins(index)
        if marker.style is Style.BRACKETED:
            return self._bracketed_begins(index)
        return self._weak_begins(index)

    def _plain_begins(self, index: int) -> bool:
        marker = self._markers[index]
        number = marker.number or 0
        closed, leads = self._closed(marker), self._leads(index)
        in_list = bool(self._listed) and number == self._listed + 1
        length, then = self._chain(index)
        if number == self._expected:
            if not in_list:
                return closed or leads or self._optionless or self._follower(index) != number
            trails_off = then is None and length < _LONGEST_LIST
            item = trails_off and not _ENDS_A_SENTENCE.match(self._text, marker.end)
            return then != number and ((closed and leads) or not item)
        if in_list or then == self._expected:
            return False
        if number > self._expected:
            return leads or length > 1 or number - self._expected <= _WIDEST_GAP
        if number == 1:
            return leads
        return (leads and closed) or self._optionless

    def _bracketed_begins(self, index: int) -> bool:
        marker = self._markers[index]
        if self._current is None:
            if marker.number not in (1, self._expected):
                return False
        elif self._current.style is not Style.BRACKETED or (
            marker.number != self._expected and not (marker.number == 1 and self._closed(marker))
        ):
            return False
        if marker.slot is not None or (self._optionless and marker.number != self._listed + 1):
            return True
        if self._optionless:
            return self._current is None
        first = self._next_first(marker) or 0
        return self._leads(index) and not re.search("[1１]", self._text[first : first + 3])

    def _weak_begins(self, index: int) -> bool:
        marker, current = self._markers[index], self._current
        number = marker.number or 0
        closed, follower = self._closed(marker), self._follower(index)
        usual = current is None or current.style is marker.style
        alone = self._text.startswith("\n", marker.end) and follower is None
        if number != self._expected and not (current is None and (number == 1 or alone)):
            bare = usual and marker.style is Style.BARE and follower == number + 1
            jumps = (bare or (marker.style is Style.GLUED and marker.slot is not None)) and closed
            return jumps and self._leads(index)
        if follower == number:
            return False
        if closed and self._leads(index):
            return True
        if self._listed and number == self._listed + 1:
            return False
        after_sentence = "。" in self._text[max(0, marker.start - 2) : marker.start]
        if marker.style is Style.GLUED and marker.slot is None and not after_sentence:
            return False
        if follower == number + 1:
            return True
        settled = closed or self._optionless
        usual |= after_sentence and self._optionless
        return current is not None and usual and settled and marker.style is not Style.DECIMAL

    def _labels_an_option(self, marker: Marker) -> bool:
        """In `(A)1.5 公里 (B)2 公里` and `D) 112` the bracket is no slot, but an option's label."""
        own = _CLOSED_LABEL.match(self._text, marker.start) if marker.slot else None
        if not own or own[1] not in LABELS:
            return False
        family, rank = LABELS[own[1]]
        since = max(self._current.end if self._current else 0, marker.start - _OPTION_LENGTH)
        before = _CLOSED_LABEL.findall(self._text, since, marker.start)[-1:]
        if [LABELS.get(label) for label in before] == [(family, rank - 1)] and (
            marker.number != self._expected or _ONLY_A_FIGURE.match(self._text, marker.end)
        ):
            return True
        following = _CLOSED_LABEL.search(self._text, marker.end, marker.end + _OPTION_LENGTH)
        if not following or LABELS.get(following[1]) != (family, rank + 1):
            return False
        if self._current is None and not _ONLY_A_FIGURE.match(self._text, marker.end):
            return False
        first = self._next_first(marker)
        return first is None or first > following.start()

    def _closed(self, marker: Marker) -> bool:
        """Whether the current question has had its options or its answer."""
        if self._current is None:
            return True
        return bisect_left(self._closers, self._current.end) < bisect_left(
            self._closers, marker.start
        )

    def _next_first(self, marker: Marker) -> int | None:
        index = bisect_left(self._firsts, marker.end)
        return self._firsts[index] if index < len(self._firsts) else None

    def _leads(self, index: int) -> bool:
        """Whether options follow before anything that has a better claim to them."""
        marker = self._markers[index]
        number, first = marker.number or 0, self._next_first(marker)
        if first is None:
            return False
        for later in self._markers[index + 1 : index + _LOOKAHEAD]:
            if later.start > first or (later.start == first and later.style is not Style.SLOTTED):
                return True
            rival = later.style is Style.PLAIN and later.number in (number, self._expected)
            next_in_list = later.number == number + 1 and later.style is not Style.DECIMAL
            if rival or next_in_list or later.style is Style.SLOTTED:
                return False
        return len(self._markers) <= index + _LOOKAHEAD

    def _peers(self, index: int) -> Iterator[int | None]:
        """The numbers of the next markers that are strong, or in this one's style."""
        own = self._markers[index].style
        for later in self._markers[index + 1 : index + _LOOKAHEAD]:
            if later.style in _STRONG or (later.style is own and own is not Style.DECIMAL):
                yield later.number

    def _follower(self, index: int) -> int | None:
        return next(self._peers(index), None)

    def _chain(self, index: int) -> tuple[int, int | None]:
        """How many markers count on from this one, itself included, and the number after them."""
        first, length = self._markers[index].number or 0, 1
        for number in self._peers(index):
            if number != first + length:
                return length, number
            length += 1
        return length, None

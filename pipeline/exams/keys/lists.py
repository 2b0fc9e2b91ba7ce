"""Keys that are listed apart from their questions: at the end of a paper, or in a second file."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.documents.lines import Line, unwrap
from pipeline.exams.blanks import around_blanks
from pipeline.exams.draft import Kind, kind_of
from pipeline.exams.keys.borders import (
    OPTIONS,
    QUESTION,
    heading_in,
    opens_keys,
    resumes_questions,
    title_cuts,
)
from pipeline.exams.keys.columns import read_columns
from pipeline.exams.keys.corrections import corrected
from pipeline.exams.keys.entries import ENTRY, PREFIX, Entry, bare_keys, pairs_in, worded_in
from pipeline.exams.keys.grids import read_grid
from pipeline.exams.keys.labels import Label, under
from pipeline.exams.paper.answers import ANSWER_LABEL
from pipeline.exams.paper.sections import ordinal_of, split_heading

_SMALL_KEYS = re.compile(r"(?<![a-zA-Z])[a-fotx]{1,10}(?![a-zA-Z])")
_BEFORE_A_NUMBER = re.compile(f"{PREFIX.pattern}(?=\\d+[.、．])")
_NEXT_PART = re.compile(r"[(（](\d\d?)[)）]")
_NUMBERS = re.compile(r"(?:\d{1,3}+\s++)*+\d{1,3}")
_NEAR = 12


def split_keys(lines: Sequence[Line], *, only_keys: bool = False) -> tuple[list[Line], list[Entry]]:
    """The lines that hold questions, and the entries of every key list among them."""
    scanner = _Scanner(lines, only_keys)
    index = 0
    while index < len(lines):
        index += 1 + scanner.take(index)
    return scanner.finished()


class _Scanner:
    def __init__(self, lines: Sequence[Line], only_keys: bool) -> None:
        self._lines, self._only_keys = lines, only_keys
        self._kept: list[Line] = []
        self._entries: list[Entry] = []
        self._inside, self._resumed = only_keys, False
        self._announced = False
        self._asked, self._ordinal = 0, 0
        """The numbers of the paper's last question and last section so far."""
        self._section = ""
        self._label: Label = frozenset()
        self._previous = 0
        """The last number under the current heading."""
        self._remarks: list[Line] = []
        """The lines since the last entry."""
        self._waiting: deque[int] = deque()
        self._notes: list[str] = []

    def take(self, index: int) -> int:
        """Read a line, and return how many more were read with it."""
        line, following = self._lines[index], self._lines[index + 1 : index + 1 + _NEAR]
        if table := read_grid(line, following) or read_columns(self._lines, index, self._inside):
            self._add(table[0])
            return table[1]
        if not self._inside:
            self._take_outside(line, following)
        elif _are_numbers(line, following):
            self._waiting += map(int, line.text.split())
        elif not (self._continues_parts(line) or self._take_keys(line, following)):
            if not self._only_keys and (resumes_questions(line, following) or self._is_new(line)):
                self._resume(line)
            elif not self._take_worded(line):
                self._head(line.text)
                self._remarks.append(line)
        return 0

    def finished(self) -> tuple[list[Line], list[Entry]]:
        self._close(self._remarks)
        entries = corrected(self._entries, "".join(self._notes))
        return self._kept, [replace(e, beside=True) for e in entries] if self._resumed else entries

    def _take_outside(self, line: Line, following: Sequence[Line]) -> None:
        if self._take_keys(line, following):
            return
        last = next((each.text for each in self._kept[:-4:-1] if each.text), "")
        # 答案：1.玉山 2.淡水河 under question 2 answers both, unless that one has two blanks.
        prefix = _BEFORE_A_NUMBER.match(line.text)
        worded = worded_in(line.text[prefix.end() :], line.place) if prefix else []
        blanks = len(around_blanks(last)) - 1 if worded[1:] else 0
        if blanks not in (0, len(worded)) and worded[-1].number == self._asked:
            self._add(worded)
        elif opens_keys(line, following, last):
            self._inside = self._announced = True
            self._head(line.text)
        else:
            self._keep(line)

    def _keep(self, line: Line) -> None:
        self._kept.append(line)
        if question := QUESTION.match(line.text):
            self._asked = int(question["number"] or 0)
        elif (ordinal := ordinal_of(line.text[:_NEAR])) and split_heading(line.text)[0]:
            self._ordinal = ordinal

    def _is_new(self, line: Line) -> bool:
        """After keys that came with no heading, the paper may go on where it left off."""
        question = QUESTION.match(line.text)
        if self._announced or not question or ANSWER_LABEL.search(line.text):
            return False
        if ordinal_of(self._section) > self._ordinal > 0:
            return not self._previous
        return question["number"] == str(self._asked + 1) and not self._explaining()

    def _take_keys(self, line: Line, following: Sequence[Line]) -> bool:
        if (
            self._inside
            and kind_of(self._section) is Kind.FILL_IN
            and worded_in(line.text, line.place)
        ):
            return False
        for title, text in title_cuts(line.text.strip(), self._inside):
            if found := self._keys_in(replace(line, text=text), following, title):
                self._add(found, title)
                return True
        return False

    def _keys_in(self, line: Line, following: Sequence[Line], title: str) -> list[Entry]:
        text, inside = line.text, self._inside
        text = text[prefix.end() :] if (prefix := PREFIX.match(text)) else text
        marks = _SMALL_KEYS.sub(lambda small: small[0].upper(), text) if inside else text
        pairs = pairs_in(marks, line.place, trusted=inside)
        if len(pairs) > 1 or (pairs and inside):
            return pairs
        if entry := ENTRY.match(text):
            after = next((each for each in following if each.text), line)
            more = pairs_in(after.text, after.place, trusted=False) if pairs else []
            listed = more and more[0].number == pairs[0].number + 1
            asks = re.search("[？?]", text) or OPTIONS.search(text[entry.end() :][:2000])
            labelled = entry["label"] or entry["explained"]
            run_on = worded_in(text, line.place) if entry["explained"] else []
            if run_on[1:] and not any(each.worded for each in run_on):
                return run_on
            if listed or (not entry["bracket"] and (labelled or (inside and not asks))):
                remark = text[entry.end() :] or " " * bool(labelled)
                return [Entry(int(entry["number"]), entry["value"].strip(), line.place, "", remark)]
        several = kind_of(title or self._section) is Kind.MULTIPLE
        keys = bare_keys(marks, several=several) if inside and not self._explaining() else []
        return [Entry(number, key, line.place) for number, key in self._numbered(keys, title)]

    def _numbered(self, keys: Sequence[str], title: str) -> Iterator[tuple[int, str]]:
        """Keys count on, unless a table that lost its layout has given their numbers before."""
        number = 0 if title else self._previous
        for key in keys:
            number = self._waiting.popleft() if self._waiting else number + 1
            yield number, key

    def _take_worded(self, line: Line) -> bool:
        """An explanation may hold a numbered list too, which does not go on with the count."""
        cuts = ((title, worded_in(text, line.place)) for title, text in title_cuts(line.text, True))
        title, found = next((cut for cut in cuts if cut[1]), ("", []))
        if not found:
            return False
        number = found[0].number
        if self._explaining() and not title:
            said = (self._entries[-1].explanation, *(each.text for each in self._remarks[-_NEAR:]))
            listed = re.compile(f"(?<!\\d){number - 1}[.、．)）]")
            if number != self._previous + 1 or any(map(listed.search, said)):
                return False
        elif not title and self._previous and number not in (1, self._previous + 1):
            return False
        self._add(found, title)
        return True

    def _continues_parts(self, line: Line) -> bool:
        """(2)B under 5.(1)A is a part of 5, and not question 2."""
        part = _NEXT_PART.match(line.text)
        if not part or not self._previous or self._explaining():
            return False
        last = self._entries[-1]
        if str(int(part[1]) - 1) not in _NEXT_PART.findall(last.key)[-1:]:
            return False
        if _NEXT_PART.fullmatch(last.key):
            return False
        self._entries[-1] = replace(last, key=f"{last.key} {line.text}")
        return True

    def _explaining(self) -> bool:
        first = next((each.text for each in self._remarks[:3] if each.text), "")
        return bool(self._previous and (self._entries[-1].explanation or ANSWER_LABEL.match(first)))

    def _head(self, text: str) -> None:
        section, label = heading_in(text, sure=not self._explaining())
        if label:
            self._label, self._section, self._previous = under(self._label, label), "", 0
        if section:
            self._section, self._previous = section, 0

    def _add(self, found: Sequence[Entry], title: str = "") -> None:
        if not self._inside:
            self._section = _take_last_title(self._kept)
        self._close(self._remarks)
        self._head(title)
        for entry in found:
            label = under(self._label, entry.label)
            self._entries.append(replace(entry, section=self._section, label=label))
            self._inside, self._previous = True, entry.number

    def _resume(self, line: Line) -> None:
        headings = [n for n, each in enumerate(self._remarks) if split_heading(each.text)[0]]
        start = headings[-1] if headings else len(self._remarks)
        for kept in (Line(""), *self._remarks[start:], line):
            self._keep(kept)
        self._close(self._remarks[:start])
        self._inside, self._announced, self._resumed = False, False, bool(self._entries)
        self._section, self._label, self._previous = "", frozenset(), 0

    def _close(self, remarks: Sequence[Line]) -> None:
        """The lines after an entry explain it, or are notes on the whole list."""
        texts = [each.text for each in remarks if each.text and not split_heading(each.text)[0]]
        self._notes += (text for text in texts if not any(heading_in(text, sure=False)))
        self._remarks = []
        last = self._entries[-1] if self._entries else None
        if last and (last.explanation or (texts and ANSWER_LABEL.match(texts[0]))):
            whole = ANSWER_LABEL.sub("", "\n".join((last.explanation, *texts)))
            self._entries[-1] = replace(last, explanation=unwrap(whole))


def _are_numbers(line: Line, following: Sequence[Line]) -> bool:
    """`1 3` is question 1 with key 3, unless letters stand below."""
    if not _NUMBERS.fullmatch(line.text):
        return False
    below = next((each.text for each in following if each.text), "")
    return bool(bare_keys(below, several=False)) or not pairs_in(
        line.text, line.place, trusted=True
    )


def _take_last_title(kept: list[Line]) -> str:
    """Take back a heading that turns out to stand over keys and not over questions."""
    for back, line in enumerate(reversed(kept[-3:]), 1):
        if line.text:
            title, rest = split_heading(line.text)
            if title and not rest:
                del kept[-back:]
                return title
            break
    return ""

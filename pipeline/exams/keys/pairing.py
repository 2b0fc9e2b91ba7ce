"""Which question each listed key is for, where numbers may start again in each section."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice

from pipeline.exams.blanks import blanks_in, is_fill_in
from pipeline.exams.draft import Draft, Kind, kind_of
from pipeline.exams.keys import labels, notation
from pipeline.exams.keys.entries import Entry, bare_keys
from pipeline.exams.paper.answers import keys_of_parts, partner_in
from pipeline.exams.paper.sections import ordinal_of

Series = dict[int, list[int]]
"""For each number in one run of numbering, the indexes of its drafts: several if it has parts."""
_MOST_SKIPPED = 10


@dataclass(slots=True)
class Pairing:
    given: dict[int, Entry] = field(default_factory=dict)
    """By the draft's index."""
    spare: list[Entry] = field(default_factory=list)
    """Those with no question, and no gap in the numbering where one may have been lost."""


def series_of(drafts: Sequence[Draft]) -> list[Series]:
    series: list[Series] = [{}]
    for index, draft in enumerate(drafts):
        number = draft.number or index + 1
        continues = (draft.part or 0) > 1 and index > 0 and drafts[index - 1].number == number
        if number in series[-1] and not continues:
            series.append({})
        series[-1].setdefault(number, []).append(index)
    return series


def runs_of(entries: Sequence[Entry], drafts: Sequence[Draft]) -> list[list[Entry]]:
    """Cut at each heading, and where a number comes again."""
    parted = {draft.number for draft in drafts if draft.part}
    runs: list[list[Entry]] = []
    for _, listed in groupby(entries, lambda entry: (entry.section, entry.label)):
        seen: set[int] = set()
        for entry in listed:
            next_part = seen and entry.number in parted and runs[-1][-1].number == entry.number
            if not seen or (entry.number in seen and not next_part):
                runs.append([])
                seen = set()
            runs[-1].append(entry)
            seen.add(entry.number)
    return runs


def pair(drafts: Sequence[Draft], entries: Sequence[Entry], titles: Mapping[int, str]) -> Pairing:
    return _Pairer(drafts, entries, titles).paired()


class _Pairer:
    def __init__(
        self, drafts: Sequence[Draft], entries: Sequence[Entry], titles: Mapping[int, str]
    ) -> None:
        self._drafts, self._titles, self._pairing = drafts, titles, Pairing()
        self._runs, self._series = runs_of(entries, drafts), series_of(drafts)
        numbers = [entry.number for entry in entries]
        highest = max(number for series in self._series for number in series)
        if self._series[1:] and len(set(numbers)) == len(numbers) and max(numbers) > highest:
            # The paper starts again in each section, and the key counts straight through.
            wholes = (each for series in self._series for each in series.values())
            self._series = [dict(enumerate(wholes, 1))]
        self._at = 0

    def paired(self) -> Pairing:
        for run in self._runs:
            nearby = range(max(0, self._at - _MOST_SKIPPED), self._at + _MOST_SKIPPED)
            order = sorted(nearby[: len(self._series) - nearby.start], key=self._at.__gt__)
            if any(self._repeats(run, self._series[n]) for n in order):
                continue
            chosen = next((n for n in order if self._takes(self._series[n], run)), None)
            self._at = self._at if chosen is None else chosen
            self._give(run, self._unkeyed_section(run) if chosen is None else self._series[chosen])
        return self._pairing

    def _repeats(self, run: Sequence[Entry], series: Series) -> bool:
        """A quick list is often followed by the same keys with explanations."""
        given = self._pairing.given
        indexes = [series.get(entry.number, [-1])[0] for entry in run]
        if not any(entry.explanation for entry in run) and len(self._series) > 1:
            return False
        if any(i not in given or given[i].key != e.key for i, e in zip(indexes, run, strict=True)):
            return False
        for index, entry in zip(indexes, run, strict=True):
            given[index] = entry if entry.explanation else given[index]
        return True

    def _takes(self, series: Series, run: Sequence[Entry]) -> bool:
        known = [(entry, series[entry.number]) for entry in run if entry.number in series]
        if not known or all(index in self._pairing.given for index in known[0][1]):
            return False
        if len(self._series) == 1:
            return not run[0].section or self._fits_kind(known[0][0], self._drafts[known[0][1][0]])
        suited = sum(self._suits(entry, self._drafts[indexes[0]]) for entry, indexes in known)
        return suited * 2 > len(known)

    def _unkeyed_section(self, run: Sequence[Entry]) -> Series:
        """The paper counts straight through, and the key starts again under each heading."""
        wholes = self._series[self._at].values()
        for _, members in groupby(wholes, lambda indexes: self._drafts[indexes[0]].section):
            section = dict(enumerate(members, 1))
            first = section[1][0]
            if (
                list(section) == [entry.number for entry in run]
                and first not in self._pairing.given
                and self._suits(run[0], self._drafts[first])
                and (run[0].section or len(self._runs) == len(self._titles))
            ):
                return section
        return {}

    def _give(self, run: Sequence[Entry], series: Series) -> None:
        given, last = self._pairing.given, max(series, default=0)
        ends_in_blanks = bool(series) and is_fill_in(self._drafts[series[last][0]])
        run = self._by_question(run, series)
        counts = Counter(entry.number for entry in run)
        for entry in run:
            free = [index for index in series.get(entry.number, []) if index not in given]
            unplaced = not free and (entry.number in series or entry.number > last)
            if unplaced and (entry.is_mark or (ends_in_blanks and entry.worded)):
                self._pairing.spare.append(entry)
            parts = [self._drafts[index] for index in free if self._drafts[index].part]
            if any(keys := _keys_of(parts, entry, counts[entry.number] == 1)):
                given |= {i: replace(entry, key=k) for i, k in zip(free, keys, strict=False) if k}
            elif free:
                given[free[0]] = entry

    def _by_question(self, run: Sequence[Entry], series: Series) -> Sequence[Entry]:
        """A list may number a section's blanks, where the paper numbers its sentences."""
        first = series.get(run[0].number)
        if not first or not is_fill_in(self._drafts[first[0]]):
            return run
        section = self._drafts[first[0]].section
        drafts = {n: self._drafts[each[0]] for n, each in series.items() if n >= run[0].number}
        counts = {n: blanks_in(draft) for n, draft in drafts.items() if draft.section == section}
        if not (all(counts.values()) and len(counts) < len(run) == sum(counts.values())):
            return run
        keys = (entry.key for entry in run)
        return [
            replace(run[0], number=n, key="\t".join(islice(keys, k))) for n, k in counts.items()
        ]

    def _suits(self, entry: Entry, draft: Draft) -> bool:
        title = self._titles.get(draft.section, "")
        ordinals = {ordinal_of(entry.section), ordinal_of(title)}
        kinds = {kind_of(entry.section), draft.kind}
        if len(ordinals) == 2 and 0 not in ordinals and (len(kinds) == 2 or Kind.UNKNOWN in kinds):
            return False
        return not labels.conflict(entry.label, labels.label_in(title)) and self._fits_kind(
            entry, draft
        )

    def _fits_kind(self, entry: Entry, draft: Draft) -> bool:
        kinds = {kind_of(entry.section), draft.kind}
        if kinds == {Kind.SINGLE, Kind.MULTIPLE} and len(self._series) > 1:
            return False
        open_key = entry.key in notation.WRITTEN_MARKS or notation.is_void(entry.key)
        if open_key or entry.fault or (draft.part and any(_keys_of([draft], entry, False))):
            return True
        if is_fill_in(draft) or not is_closed(draft):
            return entry.worded or entry.key.isdecimal() or len(kinds) == 1
        return can_answer(entry.key, draft)


def is_closed(draft: Draft) -> bool:
    """Whether its key must be a letter or a mark, so that every key list is sure to have one."""
    if draft.kind in (Kind.WRITTEN, Kind.MATCHING) or is_fill_in(draft):
        return False
    if draft.options:
        return not (draft.kind is Kind.MIXED and draft.unsplit)
    return draft.slot or draft.kind in (Kind.TRUE_FALSE, Kind.SINGLE, Kind.MULTIPLE)


def can_answer(key: str, draft: Draft) -> bool:
    if draft.fault or notation.is_void(key) or notation.choices_of(key, draft.options, 1):
        return True
    if notation.truth_of(key):
        return not draft.options or bool(draft.unsplit) or draft.kind is Kind.TRUE_FALSE
    # A choice question whose options were lost still has its key in the list.
    return not draft.options and draft.kind in (Kind.SINGLE, Kind.MULTIPLE)


def _keys_of(parts: Sequence[Draft], entry: Entry, alone: bool) -> list[str]:
    """From (1)A (2)C or 玉山—最高的山, or from AC if it is `alone` for a question of two parts."""
    marks, numbered = bare_keys(entry.key, several=False), keys_of_parts(entry.key)
    if alone and 1 < len(parts) == len(marks):
        return marks
    return [numbered.get(part.part or 0) or partner_in(entry.key, part.stem) for part in parts]

"""Notes on a key sheet, such as 第5題答B或C者均給分, 第7題一律給分 and 第9題更正為A."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from pipeline.exams.draft import Kind, kind_of
from pipeline.exams.keys import notation
from pipeline.exams.keys.entries import Entry
from pipeline.exams.keys.labels import label_in

_NOTE = re.compile(
    r"第 ?(?P<numbers>\d{1,5}(?: ?[、,，] ?\d{1,5}){0,9}) ?[題题][^第。]{0,12}?"
    f"(?:(?P<void>{notation.VOID})|(?P<either>{notation.CHOICES}) ?者?[均皆都]?[給给]分"
    f"|(?:[更修訂订]正|改)[為为]?[：:]? ?(?P<new>{notation.VALUE}))"
)
_CONTEXT = 12


def corrected(entries: Sequence[Entry], remarks: str) -> list[Entry]:
    changed = list(entries)
    by_number: dict[int, list[int]] = {}
    for index, entry in enumerate(entries):
        by_number.setdefault(entry.number, []).append(index)
    for note in _NOTE.finditer(remarks):
        key = note["void"] or note["new"] or f"{note['either']}均給分"
        context = re.split("[。；，]", remarks[max(0, note.start() - _CONTEXT) : note.start()])[-1]
        for number in re.findall(r"\d+", note["numbers"]):
            meant = _meant(entries, by_number.get(int(number), []), context)
            lists = {(entries[index].section, entries[index].label) for index in meant}
            for index in meant:
                # If the note fits several lists, none of their keys for that number is sure.
                changed[index] = replace(entries[index], key=key if len(lists) == 1 else "#")
    return changed


def _meant(entries: Sequence[Entry], indexes: list[int], context: str) -> list[int]:
    """Among entries of one number, those marked ＃ or of the subject or section that is named."""
    label, kind = label_in(context), kind_of(context)
    tests: tuple[Callable[[Entry], bool], ...] = (
        lambda entry: bool(label & entry.label),
        lambda entry: kind is not Kind.UNKNOWN and kind is kind_of(entry.section),
        lambda entry: entry.key in ("#", "＃"),
    )
    for test in tests:
        indexes = [index for index in indexes if test(entries[index])] or indexes
    return indexes

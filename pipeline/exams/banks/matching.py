"""A bank's matching questions, as a single-choice question for each item over the shared list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pipeline.exams.banks.fields import draft_from
from pipeline.exams.banks.names import named_fields
from pipeline.exams.draft import Draft, Kind
from pipeline.records import LETTERS
from pipeline.words import Words

_PAIRS = ("pairs", "matches", "配對", "配对")


def paired(whole: Draft, pairs: Sequence[tuple[str, str]]) -> list[Draft]:
    """A pair without an item only adds to the list. The question's own text becomes the passage."""
    options = whole.options or tuple(dict.fromkeys(match for _, match in pairs))
    passage = "\n".join(filter(None, (whole.passage, whole.stem)))
    items = [(item, match) for item, match in pairs if item]
    return [
        replace(_chosen(whole, options, match), stem=item, passage=passage, part=part)
        for part, (item, match) in enumerate(items, 1)
    ] or [replace(whole, kind=Kind.MATCHING)]


def drafts_from(record: Any, place: Words) -> list[Draft]:
    """One draft, unless the record lists pairs."""
    draft = draft_from(record, place)
    if draft.kind is not Kind.MATCHING:
        return [draft]
    given = next((record[name] for name in _PAIRS if name in record), None)
    pairs = _pairs(given or named_fields(record).get("answer"))
    own = tuple(field for field in draft.own_fields if field[0] not in _PAIRS)
    return paired(replace(draft, own_fields=own), pairs) if pairs else [draft]


def with_lists(drafts: Iterable[Draft]) -> Iterator[Draft]:
    """Give each item its list, whether a cell prints the whole question or each row has a pair."""
    run: list[Draft] = []
    for draft in drafts:
        printed = _printed(draft) if draft.kind is Kind.MATCHING else [draft]
        if run and (printed or not _continues(run[-1], draft)):
            yield from _sharing(run)
            run = []
        yield from printed
        run += [] if printed else [draft]
    yield from _sharing(run)


def _pairs(given: Any) -> list[tuple[str, str]]:
    """From {"玉山": "最高"}, [["玉山", "最高"]] or [{"left": "玉山", "right": "最高"}]."""
    members = list(given.items()) if isinstance(given, Mapping) else given
    if not isinstance(members, list):
        return []
    sides = [list(each.values()) if isinstance(each, Mapping) else each for each in members]
    if not all(isinstance(each, list | tuple) and len(each) == 2 for each in sides):
        return []
    return [(str(item), str(match)) for item, match in sides]


def _printed(draft: Draft) -> list[Draft]:
    from pipeline.exams.paper.matching import read_matching

    listed = [f"({letter}){option}" for letter, option in zip(LETTERS, draft.options, strict=False)]
    choices = listed if len(listed) > 1 else draft.options
    text = "\n".join([draft.stem, *choices, *[f"答案：{draft.key}"] * bool(draft.key)])
    items = [item for _, item in read_matching(text, replace(draft, key="", options=()))]
    return [
        replace(item, kind=Kind.SINGLE, part=part, explanation=draft.explanation)
        for part, item in enumerate(items, 1)
    ]


def _continues(last: Draft, draft: Draft) -> bool:
    """An empty row, another passage or a list of its own starts another set."""
    adjacent = not (last.row and draft.row) or draft.row == (last.row[0], last.row[1] + 1)
    return adjacent and draft.passage in ("", last.passage) and not draft.options


def _sharing(run: Sequence[Draft]) -> Sequence[Draft]:
    """The rows share the first one's options, or else their answers are the list."""
    if not run:
        return run
    if run[0].options:
        return [replace(draft, kind=Kind.SINGLE, options=run[0].options) for draft in run]
    options = tuple(dict.fromkeys(draft.key for draft in run if draft.key))
    if len(options) < 2 or all(len(key) == 1 and key.isascii() for key in options):
        return run
    return [_chosen(draft, options, draft.key) for draft in run if draft.stem]


def _chosen(draft: Draft, options: tuple[str, ...], match: str) -> Draft:
    letters = dict(zip(options, LETTERS, strict=False))
    return replace(draft, kind=Kind.SINGLE, options=options, key=letters.get(match, match))

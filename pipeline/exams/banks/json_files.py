"""Exams in JSON: this project's own format, and the shapes that data sets have."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.exams.banks.fields import draft_from, field_name, named_fields
from pipeline.exams.draft import Draft, Kind
from pipeline.exams.keys.lists import Entry
from pipeline.records import LETTERS
from pipeline.words import Words

_DEEPEST_NESTING = 4


def is_own_format(records: Sequence[tuple[str, Any]]) -> bool:
    return any(
        place.startswith("line")
        and isinstance(record, dict)
        and isinstance(record.get("question"), str)
        and (isinstance(record.get("options"), list) or record.get("type") == "true_false")
        for place, record in records
    )


def own_drafts(file: Path | str, records: Sequence[tuple[Words, Any]]) -> list[Draft]:
    drafts = []
    seen: dict[str, Words] = {}
    for number, (place, record) in enumerate(records, 1):
        draft = _in_own_format(draft_from(record, place), record)
        name = draft.id or str(number)
        if seen.setdefault(name, place) is not place and not draft.fault:
            what = Words(
                f'The id "{name}" is already used on {seen[name]}.',
                f"編號「{name}」與{seen[name].chinese}重複。",
            )
            remedy = Words("Give each question its own.", "請給每一題不同的編號。")
            raise InputError(what, at(file, place), remedy)
        drafts.append(replace(draft, id=name, number=number_in(name)))
    return drafts


def _in_own_format(draft: Draft, record: Any) -> Draft:
    if draft.fault:
        return draft
    if record.get("type") and draft.kind not in (Kind.SINGLE, Kind.MULTIPLE, Kind.TRUE_FALSE):
        return replace(
            draft, kind=Kind.SINGLE, fault='"type" must be single, multiple or true_false'
        )
    if isinstance(record.get("options"), str):
        return replace(draft, fault='"options" must be a list of texts')
    if draft.kind is not Kind.UNKNOWN:
        return draft
    several = len(draft.key) > 1 and set(draft.key) <= {*LETTERS[: len(draft.options)], "、"}
    return replace(draft, kind=Kind.MULTIPLE if several else Kind.SINGLE)


def nested_drafts(value: Any, place: str, passage: str = "", depth: int = 0) -> list[Draft]:
    """Questions may be wrapped, as in {"data": [...]}, or nested under their passage."""
    if isinstance(value, Mapping):
        fields = named_fields(value)
        members = [each for each in value.values() if isinstance(each, Mapping | list)]
        if isinstance(fields.get("question", []), list):
            passage = shared if isinstance(shared := fields.get("passage"), str) else passage
        else:
            members = []
    else:
        members = value if isinstance(value, list) else []
    found = []
    for number, member in enumerate(members if depth < _DEEPEST_NESTING else (), 1):
        inner = f"{place}, item {number}" if isinstance(value, list) else place
        found += nested_drafts(member, inner, passage, depth + 1)
    if any(not draft.fault for draft in found) or (depth and not isinstance(value, Mapping)):
        return found
    draft = draft_from(value, place)
    if draft.fault and depth and not any(map(field_name, value)):
        return []
    return [replace(draft, passage=draft.passage or passage)]


def json_keys(records: Sequence[tuple[str, Any]]) -> Iterator[Entry]:
    """{"1": "C"}, ["C", "A"], or records with an answer and perhaps a number."""
    for position, (place, record) in enumerate(records, 1):
        if isinstance(record, str):
            yield Entry(position, record, place)
        elif isinstance(record, Mapping) and "question" not in (fields := named_fields(record)):
            if "answer" in fields:
                number = number_in(str(fields.get("id", ""))) or position
                yield Entry(number, str(fields["answer"]), place)
            else:
                pairs = ((number_in(name), key) for name, key in record.items())
                yield from (Entry(number, str(key), place) for number, key in pairs if number)


def number_in(name: str) -> int | None:
    return int(name) if name.isdecimal() and len(name) < 9 else None

"""Exams in JSON: this project's own format, and the shapes that data sets have."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.exams.banks.ids import identified
from pipeline.exams.banks.matching import drafts_from, with_lists
from pipeline.exams.banks.names import field_name, named_fields
from pipeline.exams.draft import Draft, Kind
from pipeline.records import LETTERS, QuestionType
from pipeline.words import Words, joined

_DEEPEST_NESTING = 4
_OPTIONLESS = (QuestionType.TRUE_FALSE, QuestionType.FILL_IN)
_KINDS = (*(Kind[kind.name] for kind in QuestionType), Kind.MATCHING)


def is_own_format(records: Sequence[tuple[Words, Any]]) -> bool:
    return any(
        place.startswith("line")
        and isinstance(record, dict)
        and isinstance(record.get("question"), str)
        and (isinstance(record.get("options"), list) or record.get("type") in _OPTIONLESS)
        for place, record in records
    )


def own_drafts(file: Path | str, records: Sequence[tuple[Words, Any]]) -> Sequence[Draft]:
    return identified(with_lists(_with_distinct_ids(file, records))).drafts


def _with_distinct_ids(file: Path | str, records: Sequence[tuple[Words, Any]]) -> Iterator[Draft]:
    seen: dict[str, int] = {}
    for number, (place, record) in enumerate(records, 1):
        parts = [_in_own_format(draft, record) for draft in drafts_from(record, place)]
        name = parts[0].id or str(number)
        if seen.setdefault(name, number) != number and not parts[0].fault:
            earlier, _ = records[seen[name] - 1]
            what = Words(
                f'The id "{name}" is already used on {earlier}.',
                f"編號「{name}」與{earlier.chinese}重複。",
            )
            remedy = Words("Give each question its own.", "請給每一題不同的編號。")
            raise InputError(what, at(file, place), remedy)
        yield from (replace(draft, id=name) for draft in parts)


def _in_own_format(draft: Draft, record: Any) -> Draft:
    if draft.fault:
        return draft
    if record.get("type") and draft.kind not in _KINDS:
        fault = Words(
            '"type" must be single, multiple, true_false, fill_in or matching',
            "「type」必須是 single、multiple、true_false、fill_in 或 matching",
        )
        return replace(draft, kind=Kind.SINGLE, fault=fault)
    if isinstance(record.get("options"), str):
        fault = Words('"options" must be a list of texts', "「options」必須是文字清單")
        return replace(draft, fault=fault)
    if draft.kind is Kind.FILL_IN and draft.key and draft.accepted is None:
        return replace(draft, accepted=(draft.key,))  # exactly this text, even with a 或 in it
    if draft.kind is not Kind.UNKNOWN:
        return draft
    several = len(draft.key) > 1 and set(draft.key) <= {*LETTERS[: len(draft.options)], "、"}
    return replace(draft, kind=Kind.MULTIPLE if several else Kind.SINGLE)


def nested_drafts(value: Any, place: Words, passage: str = "", depth: int = 0) -> list[Draft]:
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
        inner = (
            joined([place, Words(f"item {number}", f"第 {number} 項")])
            if isinstance(value, list)
            else place
        )
        found += nested_drafts(member, inner, passage, depth + 1)
    if any(not draft.fault for draft in found) or (depth and not isinstance(value, Mapping)):
        return found
    drafts = drafts_from(value, place)
    if drafts[0].fault and depth and not any(map(field_name, value)):
        return []
    return [replace(draft, passage=draft.passage or passage) for draft in drafts]

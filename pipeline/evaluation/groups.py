"""The figures again, for each value of one of the questions' fields."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pipeline.errors import InputError
from pipeline.evaluation.causes import History
from pipeline.evaluation.figures import Run, summarise
from pipeline.evaluation.settings import Setting
from pipeline.exams import item_to_json
from pipeline.records import Item
from pipeline.selection.decision import Method
from pipeline.words import Words


@dataclass(frozen=True, slots=True)
class Grouping:
    field: str
    runs: Mapping[str | None, Sequence[Run]]
    """For each value, in order; None gathers the questions that lack the field."""


def check_fields(names: Sequence[str], items: Sequence[Item]) -> None:
    known = dict.fromkeys(name for item in items for name in _fields(item))
    for name in names:
        if name not in known:
            raise InputError(
                Words(
                    f"No question has the field {name!r}.", f"沒有任何題目有「{name}」這個欄位。"
                ),
                remedy=Words(
                    f"Choose from {', '.join(known)}.",
                    f"請從 {'、'.join(known)} 中選擇。",
                    ("group_by",),
                ),
            )


def group(
    field: str, subsets: Mapping[Setting, Sequence[History]], methods: Sequence[Method]
) -> Grouping:
    members: dict[str | None, dict[Setting, list[History]]] = {}
    for setting, histories in subsets.items():
        for history in histories:
            for value in _values(history.case.item, field):
                members.setdefault(value, {}).setdefault(setting, []).append(history)
    return Grouping(
        field,
        {
            value: [
                summarise(method, setting, histories)
                for method in methods
                for setting, histories in members[value].items()
            ]
            for value in sorted(members, key=lambda value: (value is None, value))
        },
    )


def _fields(item: Item) -> dict[str, object]:
    return dict(item.own_fields) | item_to_json(item)


def _values(item: Item, field: str) -> Sequence[str | None]:
    """A question with a list, such as of tags, belongs to the group of each entry."""
    found = _fields(item).get(field)
    values = [
        value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for value in (found if isinstance(found, list) else [found])
        if value not in (None, "")
    ]
    return list(dict.fromkeys(values)) or [None]

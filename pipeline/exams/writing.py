"""Questions in this project's own JSON format."""

from __future__ import annotations

from typing import Any

from pipeline.records import Item


def item_to_json(item: Item) -> dict[str, Any]:
    """The record that `read_exam` reads back as an equal item."""
    question = item.question
    record: dict[str, Any] = {"id": question.id, "type": question.type.value}
    if question.passage:
        record["passage"] = question.passage
    record["question"] = question.stem
    if question.options:
        record["options"] = list(question.options)
    if question.labels:
        record["labels"] = list(question.labels)
    if question.negated is not None:
        record["negated"] = question.negated
    if item.key is not None:
        if item.key.accepted:
            record["answer"] = item.key.accepted[0]
        if len(item.key.accepted) != 1:
            record["accepted"] = list(item.key.accepted)
    if item.lesson:
        record["lesson"] = item.lesson
    if item.evidence is not None:
        record["evidence"] = list(item.evidence)
    if item.explanation:
        record["explanation"] = item.explanation
    record["flags"] = [flag.value for flag in question.flags]
    return record | {name: value for name, value in item.own_fields if name not in record}

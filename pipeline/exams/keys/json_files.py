"""Keys in JSON."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pipeline.exams.banks.ids import number_in
from pipeline.exams.banks.names import named_fields
from pipeline.exams.keys.entries import Entry
from pipeline.words import Words


def json_keys(records: Sequence[tuple[Words, Any]]) -> Iterator[Entry]:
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

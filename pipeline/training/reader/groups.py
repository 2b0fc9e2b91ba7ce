"""Contrast groups: two editions of a text, and claims whose truth the edit reverses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

from pipeline.documents.encodings import read_text
from pipeline.documents.json_records import json_records
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.words import Words


@dataclass(frozen=True, slots=True)
class Group:
    """Neither a claim nor a text alone gives the verdict, so only reading can learn these."""

    text: str
    old: str
    new: str
    true_before: str
    true_after: str
    not_stated: str
    question: str = ""
    """With a stem, the three claims are its options."""

    @property
    def editions(self) -> tuple[str, str]:
        return self.text, self.text.replace(self.old, self.new, 1)


def read_groups(file: Path) -> Iterator[Group]:
    from pydantic import TypeAdapter, ValidationError

    adapter = TypeAdapter(Group)
    for place, record in json_records(file, read_text(file)[0]):
        where = at(file, place)
        try:
            group = adapter.validate_python(record)
        except ValidationError as error:
            names = ", ".join(field.name for field in fields(Group)[:-1])
            what = Words(
                f"A group needs the texts {names}.", f"每一組都要有 {names} 這些文字欄位。"
            )
            raise InputError(what, where) from error
        if len(set(group.editions)) < 2:
            what = Words(
                "Replacing old with new changes nothing.", "把 old 換成 new 後，內文沒有改變。"
            )
            raise InputError(what, where)
        yield group

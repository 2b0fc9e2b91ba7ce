"""Write answers in the format that the file's name asks for."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from pipeline.errors import InputError
from pipeline.files import write_text
from pipeline.records import Answer, Item
from pipeline.reports.answer_json import answer_to_json


def check_output(path: Path) -> None:
    """Refuse, before any work is done, a name that `write_answers` cannot write."""
    if path.suffix.lower() != ".jsonl":
        raise InputError(f"{path}: name a .jsonl file.")


def write_answers(path: Path, answered: Sequence[tuple[Item, Answer]]) -> None:
    lines = (json.dumps(answer_to_json(*pair), ensure_ascii=False) + "\n" for pair in answered)
    write_text(path, "".join(lines))

"""Questions in requests and replies: the records of the JSON format, with two fields more."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pipeline.errors import InputError
from pipeline.exams import item_to_json, read_questions
from pipeline.planning.plan import Switches, make_plan
from pipeline.records import Item
from pipeline.words import Words

MOST_QUESTIONS = 5_000
_DETECTED, _FIGURES = "read_as_negated", "figure_images"
_PNG = "data:image/png;base64,"
_NAME = Words("questions", "題目")


def question_to_json(item: Item, switches: Switches) -> dict[str, Any]:
    # `negated` overrides detection, so detection's finding has a field of its own: a corrected
    # question that is sent back is then judged afresh.
    record = item_to_json(item) | {_DETECTED: make_plan(item.question, switches).negated}
    images = [_PNG + b64encode(figure).decode() for figure in item.question.figures]
    return record | ({_FIGURES: images} if images else {})


def read_records(records: Sequence[Mapping[str, Any]]) -> tuple[Item, ...]:
    check_size(len(records), _NAME)
    # A field that the format does not know is carried through reading as one of the user's own.
    return tuple(map(_with_our_fields_used, read_questions(records, _NAME).items))


def check_size(count: int, name: Words) -> None:
    if count > MOST_QUESTIONS:
        raise InputError(
            Words(
                f"It has {count:,} questions and the page takes {MOST_QUESTIONS:,}.",
                f"共有 {count:,} 題，網頁一次最多處理 {MOST_QUESTIONS:,} 題。",
            ),
            name,
            Words("Split it.", "請分成幾份。", command="answer"),
        )


def _with_our_fields_used(item: Item) -> Item:
    fields = dict(item.own_fields)
    fields.pop(_DETECTED, None)
    question = replace(item.question, figures=_figures(fields.pop(_FIGURES, [])))
    return replace(item, question=question, own_fields=tuple(fields.items()))


def _figures(images: object) -> tuple[bytes, ...]:
    if isinstance(images, list) and all(str(image).startswith(_PNG) for image in images):
        with suppress(ValueError):
            return tuple(b64decode(image.removeprefix(_PNG), validate=True) for image in images)
    raise InputError(
        Words(
            f'"{_FIGURES}" must be a list of PNG pictures, as data URLs.',
            f"「{_FIGURES}」必須是 PNG 圖片的 data URL 清單。",
        ),
        _NAME,
    )

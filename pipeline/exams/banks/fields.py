"""A record with named fields, from JSON, Parquet or a table's row, to a draft."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from pipeline.exams.banks.names import (
    MARK,
    OPTION,
    asks_if_right,
    field_name,
    headings_of,
    named_fields,
)
from pipeline.exams.draft import Draft, Kind, kind_of
from pipeline.exams.keys import notation
from pipeline.exams.paper.options import LABELS, own_labels
from pipeline.records import LETTERS, Flag, QuestionType
from pipeline.words import Words

_LABELLED = re.compile(
    r"\s*(?:[(（](\w)[)）]|([①-⑩])|(\w) ?(?:[:：、)）]|[.．](?!\d+(?![\d年]))))\s*"
)
_TYPES = {kind.value: Kind[kind.name] for kind in QuestionType}
_CORPUS_FIELDS = ("paragraphs", "supporting_paragraphs_index")
_HOLDS_A_KEY = re.compile("answer|答案|空", re.IGNORECASE)


class FieldError(Exception):
    """A field is missing, or holds the wrong kind of value."""

    def __init__(self, name: str, english: str, chinese: str) -> None:
        super().__init__(name, english, chinese)
        self.words = Words(f'"{name}" {english}', f"「{name}」{chinese}")


def draft_from(record: Any, place: Words, kind: Kind = Kind.UNKNOWN) -> Draft:
    """The fields as they are given; a value of the wrong shape becomes the draft's fault."""
    if not isinstance(record, Mapping):
        fault = Words("not a JSON object with a question", "這不是含有題目的 JSON 物件")
        return Draft(place, "", fault=fault)
    try:
        return _draft(record, place, kind)
    except FieldError as error:
        return Draft(place, "", fault=error.words)


def _draft(record: Mapping[str, Any], place: Words, kind: Kind) -> Draft:
    headings = headings_of(record)
    fields = {name: record[heading] for name, heading in headings.items()}
    if "question" not in fields:
        raise FieldError("question", "is missing", "欄位不存在")
    if isinstance(inner := fields["question"], Mapping):  # ARC nests its stem and choices
        fields |= named_fields(inner)
    stated = _text(fields, "type").strip()
    named = _TYPES.get(stated.lower()) or kind_of(stated)
    options, first_index = _options(fields, verbatim=stated in _TYPES)
    answer = _marked(fields) if fields.get("answer", "") == "" else fields["answer"]
    if isinstance(answer, int) and len(options) > answer >= 0 and str(answer) in options:
        answer = f"{answer}.0"  # a JSON number is a position even if an option reads the same
    labels = _labels(record.get("labels"))
    unused = [name for name in _unused(record, headings) if not (labels and name == "labels")]
    draft = Draft(
        place,
        _text(fields, "question"),
        options,
        "、".join(map(str, answer)) if isinstance(answer, list) else str(answer).strip(),
        _text(fields, "explanation"),
        _text(fields, "passage"),
        kind if named is Kind.UNKNOWN else named,
        _text(fields, "id").strip(),
        first_index=first_index,
        accepted=_texts(fields, "accepted"),
        lesson=_text(fields, "lesson"),
        evidence=_texts(fields, "evidence"),
        negated=_negated(fields.get("negated", "")),
        flags=_flags(_texts(fields, "flags")),
        labels=labels,
        own_fields=tuple((name, record[name]) for name in unused),
    )
    if draft.kind is Kind.FILL_IN:
        draft = _with_texts_as_keys(draft, answer, headings)
    elif draft.accepted:
        draft = replace(draft, key="/".join(draft.accepted))
    return _with_corpus_layout(draft, record) if "qtext" in record else draft


def _unused(record: Mapping[str, Any], headings: Mapping[str, str]) -> list[str]:
    used = {*headings.values(), *(_CORPUS_FIELDS if "qtext" in record else ())}
    empty = {name for name, value in record.items() if value is None and field_name(name)}
    return [name for name in record if name not in used and name not in empty]


def _labels(given: Any) -> tuple[str, ...]:
    """Anything but a run of option labels is the user's own field of that name, such as tags."""
    if not (isinstance(given, list) and given and str(given[0]) in LABELS):
        return ()
    labels = own_labels(LABELS[str(given[0])][0], len(given))
    return labels if list(labels) == given else ()


def _marked(fields: Mapping[str, Any]) -> str:
    """The letters of the options that are each marked as right, in a column or a field."""
    given = fields.get("options")
    if isinstance(given, list):
        marks = [
            next((v for name, v in each.items() if asks_if_right(name)), "")
            for each in given
            if isinstance(each, Mapping)
        ]
    else:
        labels = sorted(name[1:] for name in fields if name.startswith(OPTION))
        marks = [fields.get(MARK + label, "") for label in labels]
    right = (str(mark).strip() == "1" or notation.truth_of(str(mark)) == "T" for mark in marks)
    return "".join(compress(LETTERS, right))


def _with_texts_as_keys(draft: Draft, answer: Any, headings: Mapping[str, str]) -> Draft:
    """Several answers, in a list or in columns, are one for each blank or else alternatives."""
    columns = [heading for name, heading in headings.items() if name.startswith(OPTION)]
    if not draft.key and columns and all(map(_HOLDS_A_KEY.match, columns)):
        draft, answer = replace(draft, options=()), list(filter(None, draft.options))
    if not isinstance(answer, list) or not answer:
        return draft
    texts = tuple(map(str, answer))
    return replace(draft, key="\t".join(texts), accepted=draft.accepted or texts)


def _with_corpus_layout(draft: Draft, record: Mapping[str, Any]) -> Draft:
    """The paper's corpus counts answers from 0 and points into its lesson for evidence."""
    paragraphs = _texts(record, "paragraphs") or ()
    chosen = record.get("supporting_paragraphs_index")
    if chosen is not None and not (
        isinstance(chosen, list)
        and all(isinstance(index, int) and 0 <= index < len(paragraphs) for index in chosen)
    ):
        raise FieldError(
            _CORPUS_FIELDS[1], 'points outside "paragraphs"', "超出「paragraphs」的範圍"
        )
    evidence = None if chosen is None else tuple(paragraphs[index] for index in chosen)
    return replace(draft, evidence=evidence, lesson=draft.id.rsplit("-", 2)[0], first_index=0)


def _options(fields: dict[str, Any], *, verbatim: bool) -> tuple[tuple[str, ...], int | None]:
    """The options, and the number of the first if their labels are numbers."""
    given = fields.get("options")
    if isinstance(given, Mapping) and isinstance(given.get("text"), list):
        given = given["text"]
    if isinstance(given, Mapping):
        fields = {field_name(str(label)) or str(label): text for label, text in given.items()}
        given = None if all(name[:1] == OPTION for name in fields) else list(fields.values())
    if isinstance(given, list):
        members = [_option_text(member) for member in given]
        texts = _texts({"options": members}, "options") or ()
        return (texts if verbatim else _unlabelled(texts)), None
    columns = sorted(name for name in fields if name.startswith(OPTION))
    if not columns:
        return ((_text(fields, "options"),) if given else ()), None
    labels = "0123456789" if columns[0][1].isdecimal() else LETTERS.lower()
    first = 1 if labels[0] == "0" and columns[0][1] != "0" else 0
    cells = [
        _text(fields, OPTION + label) for label in labels[first : labels.find(columns[-1][1]) + 1]
    ]
    while cells and not cells[-1].strip():
        cells.pop()
    return _unlabelled(cells), first if labels[0] == "0" else None


def _option_text(member: Any) -> Any:
    if isinstance(member, Mapping):
        return next(
            (member[name] for name in ("text", "content", "value") if name in member), member
        )
    return member


def _unlabelled(options: Sequence[str]) -> tuple[str, ...]:
    """Labels come off only if every option has its own, in order, and something after it."""
    bare = []
    for rank, option in enumerate(options):
        label = _LABELLED.match(option)
        family, own = LABELS.get(label[label.lastindex or 0], ("", -1)) if label else ("", -1)
        text = option[label.end() :].strip() if label else ""
        if (
            own != rank
            or family == "stem"
            or not text
            or LABELS.get(text[0], ("",))[0] == "circled" == family
        ):
            return tuple(options)
        bare.append(text)
    return tuple(bare)


def _text(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(name, "")
    if not isinstance(value, str | int | float):
        raise FieldError(name.lstrip(OPTION), "must be text", "必須是文字")
    return str(value)


def _texts(fields: Mapping[str, Any], name: str) -> tuple[str, ...] | None:
    value = fields.get(name, "")
    if isinstance(value, str):
        return (value,) if value.strip() else None
    if not isinstance(value, list) or not all(isinstance(v, str | int | float) for v in value):
        raise FieldError(name, "must be a list of texts", "必須是文字清單")
    return tuple(map(str, value))


def _negated(value: Any) -> bool | None:
    spelled = {"": None, "true": True, "false": False, "1": True, "0": False}
    if str(value).strip().lower() not in spelled:
        raise FieldError("negated", "must be true or false", "必須是 true 或 false")
    return spelled[str(value).strip().lower()]


def _flags(names: Sequence[str] | None) -> tuple[Flag, ...] | None:
    known = {flag.value: flag for flag in Flag}
    return None if names is None else tuple(known[name] for name in names if name in known)

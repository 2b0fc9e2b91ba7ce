"""A record with named fields, from JSON, Parquet or a table's row, to a draft."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pipeline.exams.draft import Draft, Kind, kind_of
from pipeline.exams.paper.options import LABELS
from pipeline.records import LETTERS, Flag

_NAMES = {
    "id": "id|qid|questionid|no|number|[題题編编序][號号]",
    "question": "questions?(?:text)?|qtext|q|stem|prompt|(?:[題题][目幹干]"
    "|[問问試试][題题])(?:[內内]容|[敘叙]述)?",
    "options": "options?|choices?|(?:答案|[備备候][選选])?[選选][項项]|[備备][選选]答案",
    "answer": "(?:correct|right)?(?:answers?|ans)(?:key|index"
    "|idx)?|correct(?:option|choice)?|key|label"
    "|gold|target|(?:正[確确]|[標标][準准]|[參参]考)?(?:答案|解答)|正解|正[確确][選选][項项]",
    "type": "(?:question)?type|[題题]型|(?:[題题]目|[試试][題题])?[類类]型",
    "passage": "passage|context|article|文章|短文|材料"
    "|[題题][組组](?:文章|[內内]容)|[閱阅][讀读]材料",
    "explanation": "explanation|analysis|solution|rationale|(?:答案"
    "|[試试][題题])?(?:解析|[詳详]解|解[說说]|[說说]明)",
    "lesson": "lesson|[課课]次",
    "evidence": "evidence",
    "negated": "negated",
    "flags": "flags",
    "accepted": "accepted",
}
_NAME = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _NAMES.items()))
_OPTION_NAME = re.compile(
    "(?:option|opt|choice|answer|[選选][項项]|答案)?([a-l]|\\d|[一二三四五六七八])(?:[選选][項项])?"
)
_DECORATION = re.compile(r"(?<=\S)\s*\([^()]{2,}\)|^content\.|[\W_]")
_LABELLED = re.compile(
    r"\s*(?:[(（](\w)[)）]|([①-⑩])|(\w) ?(?:[:：、)）]|[.．](?!\d+(?![\d年]))))\s*"
)
_TYPES = {"single": Kind.SINGLE, "multiple": Kind.MULTIPLE, "true_false": Kind.TRUE_FALSE}


class FieldError(Exception):
    """A field holds the wrong kind of value."""


@lru_cache(maxsize=1024)
def field_name(heading: str) -> str:
    """The field that a column or key stands for; an option's is `#` and its label."""
    name = _DECORATION.sub("", unicodedata.normalize("NFKC", heading).lower().strip())
    if known := _NAME.fullmatch(name):
        return known.lastgroup or ""
    option = _OPTION_NAME.fullmatch(name)
    if not option:
        return ""
    numeral = "一二三四五六七八".find(option[1])
    return f"#{numeral + 1 if numeral >= 0 else option[1]}"


def named_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for heading, value in record.items():
        name = field_name(heading)
        if name and value is not None and (name == heading or name not in fields):
            fields[name] = value
    # Beside a column Q and no column B, A is the answer and not the first option.
    if "#a" in fields and not any(field_name(heading) == "#b" for heading in record):
        fields.setdefault("answer", fields.pop("#a"))
    return fields


def draft_from(record: Any, place: str, kind: Kind = Kind.UNKNOWN) -> Draft:
    """The fields as they are given; a value of the wrong shape becomes the draft's fault."""
    if not isinstance(record, Mapping):
        return Draft(place, "", fault="not a JSON object with a question")
    fields = named_fields(record)
    try:
        return _draft(fields, record, place, kind)
    except FieldError as error:
        return Draft(place, "", fault=str(error))


def _draft(fields: dict[str, Any], record: Mapping[str, Any], place: str, kind: Kind) -> Draft:
    if "question" not in fields:
        raise FieldError('the field "question" is missing')
    if isinstance(inner := fields["question"], Mapping):  # ARC nests its stem and choices
        fields |= named_fields(inner)
    stated = _text(fields, "type").strip()
    named = _TYPES.get(stated.lower()) or kind_of(stated)
    options, first_index = _options(fields, verbatim=stated in _TYPES)
    answer = fields.get("answer", "")
    if isinstance(answer, int) and len(options) > answer >= 0 and str(answer) in options:
        answer = f"{answer}.0"  # a JSON number is a position even if an option reads the same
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
    )
    if draft.accepted:
        draft = replace(draft, key="/".join(draft.accepted))
    return _with_corpus_layout(draft, record) if "qtext" in record else draft


def _with_corpus_layout(draft: Draft, record: Mapping[str, Any]) -> Draft:
    """The paper's corpus counts answers from 0 and points into its lesson for evidence."""
    paragraphs = _texts(record, "paragraphs") or ()
    chosen = record.get("supporting_paragraphs_index")
    if chosen is not None and not (
        isinstance(chosen, list)
        and all(isinstance(index, int) and 0 <= index < len(paragraphs) for index in chosen)
    ):
        raise FieldError('"supporting_paragraphs_index" points outside "paragraphs"')
    evidence = None if chosen is None else tuple(paragraphs[index] for index in chosen)
    return replace(draft, evidence=evidence, lesson=draft.id.rsplit("-", 2)[0], first_index=0)


def _options(fields: dict[str, Any], *, verbatim: bool) -> tuple[tuple[str, ...], int | None]:
    """The options, and the number of the first if their labels are numbers."""
    given = fields.get("options")
    if isinstance(given, Mapping) and isinstance(given.get("text"), list):
        given = given["text"]
    if isinstance(given, Mapping):
        fields = {field_name(str(label)) or str(label): text for label, text in given.items()}
        given = None if all(name[:1] == "#" for name in fields) else list(fields.values())
    if isinstance(given, list):
        members = [_option_text(member) for member in given]
        texts = _texts({"options": members}, "options") or ()
        return (texts if verbatim else _unlabelled(texts)), None
    columns = sorted(name for name in fields if name.startswith("#"))
    if not columns:
        return ((_text(fields, "options"),) if given else ()), None
    labels = "0123456789" if columns[0] < "#a" else LETTERS.lower()
    first = 1 if labels[0] == "0" and columns[0] != "#0" else 0
    cells = [
        _text(fields, f"#{label}") for label in labels[first : labels.find(columns[-1][1]) + 1]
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
        raise FieldError(f'"{name.lstrip("#")}" must be text')
    return str(value)


def _texts(fields: Mapping[str, Any], name: str) -> tuple[str, ...] | None:
    value = fields.get(name, "")
    if isinstance(value, str):
        return (value,) if value.strip() else None
    if not isinstance(value, list) or not all(isinstance(v, str | int | float) for v in value):
        raise FieldError(f'"{name}" must be a list of texts')
    return tuple(map(str, value))


def _negated(value: Any) -> bool | None:
    spelled = {"": None, "true": True, "false": False, "1": True, "0": False}
    if str(value).strip().lower() not in spelled:
        raise FieldError('"negated" must be true or false')
    return spelled[str(value).strip().lower()]


def _flags(names: Sequence[str] | None) -> tuple[Flag, ...] | None:
    known = {flag.value: flag for flag in Flag}
    return None if names is None else tuple(known[name] for name in names if name in known)

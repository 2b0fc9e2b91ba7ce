"""Records to JSON and back, with nothing lost."""

from __future__ import annotations

import json
from typing import Any

from cattrs.preconf.json import make_converter

from pipeline.words import Words

_converter = make_converter()
_converter.register_unstructure_hook(Words, lambda w: [str(w), w.chinese, w.settings, w.command])
_converter.register_structure_hook(Words, lambda w, _: Words(w[0], w[1], tuple(w[2]), w[3]))
# A whole number in a field of floats stays one, since 1 and 1.0 are written differently.
_converter.register_structure_hook_func(lambda kind: kind in (object, float), lambda it, _: it)


def to_json(record: object) -> str:
    return json.dumps(_converter.unstructure(record), separators=(",", ":"), default=float)


def from_json(text: str, kind: Any) -> Any:
    """`kind` is the record's class, or a union of classes."""
    return _converter.structure(json.loads(text), kind)

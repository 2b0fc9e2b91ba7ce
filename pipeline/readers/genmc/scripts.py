"""Showing a clue in its question's script, Traditional or Simplified."""

from __future__ import annotations

import re
from functools import cache
from operator import ne

from opencc import OpenCC

from pipeline.planning.plan import Plan
from pipeline.text.folding import HAN, fold

_HAN = re.compile(f"[{HAN}]")


def in_script_of(plan: Plan, clue: str, source: str = "") -> str:
    """`source` is the text that the clue came from. Without one, the clue was generated folded."""
    question = "".join(_HAN.findall("".join([plan.stem, *plan.candidates])))
    lean = _lean_to_traditional(question)
    if lean < 0:
        return _converted("t2s", clue)
    # Converting what is already Traditional would spoil it: 村里 would become 村裡.
    if lean == 0 or (source and _lean_to_traditional(source) >= 0):
        return clue
    as_written = {_converted("s2tw", fold(letter)): letter for letter in question}
    return "".join(as_written.get(letter, letter) for letter in _converted("s2tw", clue))


def _lean_to_traditional(text: str) -> int:
    traditional, simplified = (sum(map(ne, text, _converted(way, text))) for way in ("t2s", "s2tw"))
    return traditional - simplified


def _converted(way: str, text: str) -> str:
    return str(_converter(way).convert(text.encode(errors="replace").decode()))


@cache
def _converter(way: str) -> OpenCC:
    return OpenCC(way)

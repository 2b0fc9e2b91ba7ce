"""Formatting that carries meaning, as plain text: exponents, fractions and ruled blanks.

A reader marks each raised or underlined run, and then passes the whole line to `typeset`, since
how a run reads depends on its neighbours.
"""

from __future__ import annotations

import re

BLANK = "____"

_UP, _DOWN, _RULE = "\x0e", "\x0f", "\x10"
_RAISED = re.compile(f"{_UP}([^{_UP}{_DOWN}]*){_DOWN}")
_RULED = re.compile(f"{_RULE}+")
_SUPERSCRIPTS = dict(zip("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", strict=True))
_NEAR = 4
_DEGREE_SIGNS = ("o", "O", "。", "°")


def raised(text: str) -> str:
    return f"{_UP}{text}{_DOWN}"


def underlined(text: str) -> str:
    """Underlined spaces draw a blank, also around its key; other underlined words stay plain."""
    words = text.strip()
    if not words:
        return _RULE * (len(text) + text.count("\u3000"))
    before, _, after = text.partition(words)
    is_key = before and after and not re.fullmatch("[A-ZＡ-Ｚ○╳×]+", words)
    return underlined(before) + words + underlined(after) if is_key else text


def typeset(line: str) -> str:
    line = _RULED.sub(_blank, line.replace(_DOWN + _UP, ""))
    return _RAISED.sub(_superscript, line).replace(_UP, "").replace(_DOWN, "")


def fraction(numerator: str, denominator: str) -> str:
    return f"{term(numerator)}/{term(denominator)}"


def term(text: str) -> str:
    """In brackets, if it would otherwise fall apart beside an operator."""
    text = text.strip()
    return f"({text})" if re.search(r".[-+−＋－×÷/]", text) else text


def _blank(rule: re.Match[str]) -> str:
    before = rule.string[max(rule.start() - _NEAR, 0) : rule.start()].strip()[-1:]
    after = rule.string[rule.end() : rule.end() + _NEAR].strip()[:1]
    is_slot = (
        before in ("(", "（", "？", "?")
        or (not before and (after.isdigit() or after in "(（"))
        or (before == "。" and not after.isalnum())
    )
    # A slot for the answer is no part of the sentence, and one space only parts two names.
    return " " if is_slot or len(rule[0]) == 1 else BLANK


def _superscript(run: re.Match[str]) -> str:
    text = run[1].strip()
    after_number = run.string[run.start() - 1 : run.start()].isdecimal()
    if after_number and text in _DEGREE_SIGNS:
        return "°"
    if not re.fullmatch(r"[-+−\d]+|[a-z](?:[-+−]\d+)?", text):
        return run[1]  # an ordinal's ending, or words that are only set high
    # Folding turns 10⁴ into 104, so a number keeps its exponent behind a caret.
    if after_number or not set(text) <= _SUPERSCRIPTS.keys():
        return f"^{term(text)}"
    return "".join(_SUPERSCRIPTS[character] for character in text)

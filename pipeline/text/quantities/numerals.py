"""Chinese and Arabic numerals, and mixtures such as 2萬3千. Patterns are for folded text."""

from __future__ import annotations

import re

_DIGITS = dict(
    zip("零〇○一二两三四五六七八九", (0, 0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True)
)
_PLACES = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 10**4, "亿": 10**8, "兆": 10**12}
_DIGIT = f"[{''.join(_DIGITS)}]"
_ARABIC = r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18})(?:\.\d{1,9})?"
_DECIMALS = f"点{_DIGIT}{{1,6}}(?![十分刻])"
_TOKEN = re.compile(f"{_ARABIC}|{_DIGIT}+(?:{_DECIMALS})?|{_DECIMALS}|[十百千万亿兆]")

NUMERAL = (
    rf"(?<![\d.])(?>(?:{_ARABIC}|(?!○){_DIGIT}|[十廿卅百千])"
    rf"(?:{_DIGIT}(?<!\d.)|[十百千]| ?[万亿兆]|(?<=[百千万亿兆零]){_ARABIC}|[多余几](?=[万亿])"
    rf"|(?<!\d){_DECIMALS}){{0,20}})"
)


def value_of(numeral: str) -> float:
    """The value of a match of NUMERAL. The 多 of 三十多万 is passed over."""
    tokens = _TOKEN.findall(numeral.replace("廿", "二十").replace("卅", "三十"))
    total = section = pending = 0.0
    for token in tokens:
        if token in _PLACES:
            section, pending = section + (pending or 1) * _PLACES[token], 0
        elif token in _MYRIADS:
            myriad, held = _MYRIADS[token], section + pending
            total = (total + held) * myriad if total < myriad else total + held * myriad
            section = pending = 0
        else:
            pending += _plain(token)
    # Speech drops the last place: 两万五 is 25,000, and 两万零五 is 20,005.
    if len(tokens) > 1 and tokens[-1] in _DIGITS:
        pending *= {**_PLACES, **_MYRIADS}.get(tokens[-2], 10) / 10
    return total + section + pending


def last_place(value: float) -> float:
    """How round a number is: 100 for 2,300, and 0.1 for 23.5."""
    mantissa, exponent = f"{value:.11e}".split("e")
    return 10.0 ** (int(exponent) - len(mantissa.partition(".")[2].rstrip("0")))


def _plain(token: str) -> float:
    return float("".join(str(_DIGITS.get(c, c)) for c in token.replace("点", ".") if c != ","))

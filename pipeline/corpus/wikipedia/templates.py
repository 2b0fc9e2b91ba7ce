"""The text of templates that stand in running prose. A dump does not expand them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

_NUMBER = re.compile(r"[-−+]?\d[\d,.]*")
_RANGES = {"-": "至", "–": "至", "to": "至", "and": "和", "or": "或", "x": "×", "by": "×"}
_UNITS = {
    "mm": "毫米",
    "cm": "公分",
    "m": "公尺",
    "km": "公里",
    "m2": "平方公尺",
    "km2": "平方公里",
    "sqkm": "平方公里",
    "m3": "立方公尺",
    "ha": "公頃",
    "km/h": "公里每小時",
    "kg": "公斤",
    "t": "公噸",
    "in": "英寸",
    "ft": "英尺",
    "mi": "英里",
    "nmi": "海里",
    "sqmi": "平方英里",
    "acre": "英畝",
    "lb": "磅",
    "C": "°C",
    "F": "°F",
}


def template_text(name: str, values: Sequence[str]) -> str:
    """`values` are the unnamed parameters, as plain text. Boxes and notices give nothing."""
    function, colon, argument = name.partition(":")
    if colon and function.strip().lower() == "formatnum":
        return argument.strip()
    name = name.strip().lower().replace("_", " ")
    if not values:
        return _CONSTANTS.get(name, "")
    for pattern, render in _RENDERERS:
        if pattern.fullmatch(name):
            return render(values)
    # An unknown template around one number is most often a unit or a currency.
    return values[0] if len(values) == 1 and _NUMBER.fullmatch(values[0]) else ""


def _measure(values: Sequence[str]) -> str:
    text, *rest = values
    while len(rest) > 2 and rest[0] in _RANGES:
        text += _RANGES[rest[0]] + rest[1]
        rest = rest[2:]
    text += "".join(_UNITS.get(unit, unit) for unit in rest[:1])
    # 5|ft|11|in is one length; in 5|ft|m|0 the last number is a precision.
    if len(rest) > 2 and _NUMBER.fullmatch(rest[1]) and rest[2] in _UNITS:
        text += _measure(rest[1:])
    return text


def _date(values: Sequence[str]) -> str:
    parts = zip(values, "年月日", strict=False)
    return "".join(f"{int(v)}{unit}" if v.isdecimal() else v for v, unit in parts)


def _lifetime(values: Sequence[str]) -> str:
    return f"{''.join(values[:2])}－{''.join(values[2:4])}"


def _fraction(values: Sequence[str]) -> str:
    if len(values) == 1:
        return f"1/{values[0]}"
    return "又".join([*values[:-2], "/".join(values[-2:])])


def _translated_link(values: Sequence[str]) -> str:
    return next((value for value in reversed(values[1:4]) if value), "")


def _foreign_link(values: Sequence[str]) -> str:
    return "".join(values[2:3]) or values[0]


_CONSTANTS = {"!": "|", "=": "=", "·": "·", "ndash": "–", "mdash": "—", "nbsp": " ", "snd": " – "}
_BY_NAME: dict[str, Callable[[Sequence[str]], str]] = {
    "rp?|sfn.*|harv.*|ref.*|note.*|efn.*|cit.*|col.*|div col|toc.*|isbn|pmid|oclc|main|see.*": (
        lambda _: ""
    ),
    "convert|cvt|单位转换|單位轉換": _measure,
    "(birth|death|start|end) date( and age)?|dts|date": _date,
    "bd": _lifetime,
    "s?frac|分数|分數": _fraction,
    "tsl|translink": _translated_link,
    "le|lj|link-[a-z]+|[a-z]+-link|ilh": _foreign_link,
    "lang|transl|colou?r|font color": lambda values: values[-1],
    "e": lambda values: f"×10^{values[0]}",
    "lang-.+|no(wrap|br)|small|big|su[bp]|[ub]|ruby(-.+)?|abbr|nihongo|jpn?|zh|val|nts|math|mvar"
    "|flag|flagcountry|c?quote|blockquote|ipa|僻字|專|专|書|书": lambda values: values[0],
}
_RENDERERS = [(re.compile(names), render) for names, render in _BY_NAME.items()]

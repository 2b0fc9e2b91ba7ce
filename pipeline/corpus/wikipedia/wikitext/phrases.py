"""What the templates that stand in running prose show. A dump does not expand them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest

from pipeline.corpus.wikipedia.places import country
from pipeline.corpus.wikipedia.wikitext.lists import ITEM

NUMBER = re.compile(r"[-−+]?\d[\d,.]*")
_LANGUAGE = re.compile("[a-z]{2,3}(?:-[a-z]+)*|")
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

_Fields = Mapping[str, str]
_Renderer = Callable[[Sequence[str], _Fields], str]


@lru_cache(4096)
def renderer(name: str) -> _Renderer | None:
    """It takes the numbered values, of which there must be one, and the named ones."""
    return next((render for names, render in _BY_NAME.items() if re.fullmatch(names, name)), None)


def _measure(values: Sequence[str], _: _Fields) -> str:
    """10|-|20|km is a range and 5|ft|11|in one length; in 5|ft|m|0 the last is a precision."""
    text = values[0]
    for word, number, after in zip_longest(values[1::2], values[2::2], values[3::2], fillvalue=""):
        text += _RANGES.get(word) or _UNITS.get(word, word)
        if word not in _RANGES and not (NUMBER.fullmatch(number) and after in _UNITS):
            break
        text += number
    return text


def _date(values: Sequence[str], _: _Fields) -> str:
    parts = zip(values, "年月日", strict=False)
    return "".join(f"{v.lstrip('0')}{unit}" if v.isdecimal() else v for v, unit in parts)


def _lifetime(values: Sequence[str], _: _Fields) -> str:
    return f"{''.join(values[:2])}－{''.join(values[2:4])}"


def _fraction(values: Sequence[str], _: _Fields) -> str:
    if len(values) == 1:
        return f"1/{values[0]}"
    return "又".join([*values[:-2], "/".join(values[-2:])])


def _translated_link(values: Sequence[str], _: _Fields) -> str:
    return next((value for value in reversed(values[1:4]) if value), "")


def _foreign_link(values: Sequence[str], _: _Fields) -> str:
    return "".join(values[2:3]) or values[0]


def _interlanguage_link(values: Sequence[str], fields: _Fields) -> str:
    """The older form puts the language first."""
    titles = (value for value in values if not _LANGUAGE.fullmatch(value))
    return fields.get("lt") or next(titles, values[0])


def _foreign_text(values: Sequence[str], fields: _Fields) -> str:
    return fields.get("text") or "".join(values[1:2])


def _quotation(values: Sequence[str], fields: _Fields) -> str:
    return fields.get("text") or fields.get("quote") or values[0]


def _flag(values: Sequence[str], fields: _Fields) -> str:
    return fields.get("name") or country(values[0]) or values[0]


def _items(values: Sequence[str], _: _Fields) -> str:
    """A value may be one item, or a whole list with its bullets."""
    lines = (line.lstrip("*#").strip() for value in values for line in value.split("\n"))
    return "、".join(filter(None, lines))


def _columns(values: Sequence[str], _: _Fields) -> str:
    """The older form gives the number of columns first."""
    return "".join(ITEM + line.lstrip("*#") for line in values[-1].split("\n"))


_BY_NAME: dict[str, _Renderer] = {
    "columns-list|collist|div col": _columns,
    "ubl|unbulleted list|(h|plain|flat|bulleted |ordered |collapsible )list": _items,
    "rp?|sfn.*|harv.*|ref.*|note(?!ta(-lite)?$).*|efn.*|cite.*|citation|col(-.*|begin|end|umns)"
    "|toc.*|isbn|pmid|oclc|main|see.*|anchor|flagicon|audio|[注註].?|#.*": lambda *_: "",
    "convert|cvt|单位转换|單位轉換": _measure,
    "(birth|death|start|end) date( and age)?|dts|date": _date,
    "bd": _lifetime,
    "s?frac|分数|分數": _fraction,
    "tsl|translink": _translated_link,
    "le|lj|link-[a-z]+|[a-z]+-link|ilh": _foreign_link,
    "illm?|interlanguage link( multi)?": _interlanguage_link,
    "langx?": _foreign_text,
    "[cr]?quote( ?box)?|blockquote|quotation|引文|引用": _quotation,
    "flag(country|u)?": _flag,
    "transl|colou?r|font color|sort": lambda values, _: values[-1],
    "chem2?": lambda values, _: "".join(values),
    "e": lambda values, _: f"×10^{values[0]}",
    "lang-.+|no(wrap|br)|small|big|su[bp]|[ub]|ruby(-.+)?|abbr|nihongo|jpn?|zh|val|nts|math|mvar"
    "|center|ipa|僻字|專|专|書|书|fact|cn|citation needed|[來来]源[請请]求": lambda values, _: (
        values[0]
    ),
}

"""Names of countries and cities in Taiwan and on the mainland, from Unicode's CLDR."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from babel import Locale
from babel.core import get_global

from pipeline.text.folding import fold

_ALPHA_3 = re.compile("[A-Z]{3}")
# Wikipedia's own codes, and the Olympic and football ones that differ from ISO 3166.
_OTHER_CODES = {
    "ROC": "中華民國",
    "PRC": "中華人民共和國",
    "TPE": "中華臺北",
    "HKG": "香港",
    "MAC": "澳門",
    "URS": "蘇聯",
    "USSR": "蘇聯",
    "YUG": "南斯拉夫",
    "ENG": "英格蘭",
    "SCO": "蘇格蘭",
    "WAL": "威爾斯",
    "NIR": "北愛爾蘭",
    "UK": "英國",
    "US": "美國",
    "HK": "香港",
    "EU": "歐盟",
    "UN": "聯合國",
    "GER": "德國",
    "NED": "荷蘭",
    "SUI": "瑞士",
    "POR": "葡萄牙",
    "DEN": "丹麥",
    "GRE": "希臘",
    "CRO": "克羅埃西亞",
    "PHI": "菲律賓",
    "MAS": "馬來西亞",
    "SIN": "新加坡",
    "INA": "印尼",
    "VIE": "越南",
    "RSA": "南非",
}


def country(code: str) -> str:
    """Taiwan's name for a code such as PLW, or for an English name; nothing if it is neither."""
    return _countries().get(code, "")


def other_names(folded: str) -> Iterator[tuple[str, str]]:
    """Each place in the text that the other region calls otherwise, with that name, folded."""
    return (pair for pair in _pairs() if pair[0] in folded)


@cache
def _countries() -> dict[str, str]:
    names = dict(Locale("zh", script="Hant").territories)
    english = {name: names[code] for code, name in Locale("en").territories.items()}
    aliases = get_global("territory_aliases").items()
    # A country that broke up has several heirs, and is none of them.
    codes = {code: now[0] for code, now in aliases if _ALPHA_3.fullmatch(code) and len(now) == 1}
    return english | {code: names.get(now, "") for code, now in codes.items()} | _OTHER_CODES


@cache
def _pairs() -> list[tuple[str, str]]:
    taiwan, mainland = _places(Locale("zh", script="Hant")), _places(Locale("zh"))
    pairs = {(name, mainland[place]) for place, name in taiwan.items() if place in mainland}
    return sorted(pair for a, b in pairs if a != b for pair in ((a, b), (b, a)))


def _places(locale: Locale) -> dict[str, str]:
    cities = {zone: facts["city"] for zone, facts in locale.time_zones.items() if "city" in facts}
    countries = {code: name for code, name in locale.territories.items() if code.isalpha()}
    return {place: fold(name) for place, name in (cities | countries).items()}

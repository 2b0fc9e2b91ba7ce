"""Amounts: a number or a range with its unit, fractions, and ranks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pipeline.text.quantities.bounds import amount_bound
from pipeline.text.quantities.numerals import NUMERAL, value_of
from pipeline.text.quantities.quantity import Bound, Dimension, Quantity
from pipeline.text.quantities.units import UNIT, UNITS

TO = " ?[到至~〜\\-–—─] ?"
_AMOUNT = re.compile(
    f"(?P<whole>{NUMERAL})分之(?P<part>{NUMERAL})"
    r"|(?<![\d/])(?P<above>\d{1,2})/(?P<below>\d{1,3})(?![\d/])"
    f"|(?P<tenths>{NUMERAL})成(?![功为立员长果就本绩熟年])(?P<hundredths>[一二三四五六七八九1-9半多])?"
    "|(?P<half>一半|半数|(?<=过)半(?![年天个]))"
    "|(?<![大上下前后])半(?P<halved>年|天|个月|个?小时|个世纪)"
    f"|第 ?(?P<rank>{NUMERAL})"
    f"|(?P<minus>零下|负)?(?<![a-z数几])(?!(?<=[哪那这某另同唯之统])一)(?P<first>{NUMERAL})"
    f"(?:(?: ?(?P<first_unit>{UNIT}))?{TO}(?P<last>{NUMERAL}))?"
    f"(?P<more>[多余几]|来(?=[个位年人]))? ?(?P<unit>(?:个[半多](?:月|小时|世纪))|{UNIT})?"
    "(?P<tail>(?<=[年天岁倍])[半多](?![数种元样]))?"
)
# Words that hold a numeral and a unit, and count nothing.
_IDIOM = re.compile(
    "一(?:样|面|度|口气|块儿|道|条龙|大|代代)|[千百]万(?:不|别|要)|百[年家]|千[米克年家]|四[处周面]|两[样面]"
    "|两岸|三国|九族|八国|五代|十国|十字|[三五]权|[一二三四五六七八九]年级|\\d年级|十分"
)
_POPULATION = re.compile("(?:人口|人数|居民)(?!密度)[^,;。]*$")
# 三四百 and 七八个 are ranges.
_NEIGHBOURS = re.compile(
    "(?:一[二两]|[二两]三|三[四五]|四五|五六|六七|七八|八九)(?![零〇一二三四五六七八九])"
)


def amounts(folded: str) -> Iterator[Quantity]:
    position = 0
    while match := _AMOUNT.search(folded, position):
        # In 从5%到3公里 and 由30降至20 the second number is another amount.
        if match["last"] and not _is_range(match):
            match = _AMOUNT.match(folded[: match.start("last")], match.start()) or match
        position = match.end()
        if read := _read(match):
            dimension, low, high, size, unit = read
            bound, start, end = amount_bound(folded, *match.span())
            if re.search("[多余几来]", match[0]):
                bound = Bound.JUST_OVER
            elif match["half"] and folded.endswith("过", 0, start):
                bound = Bound.OVER
            yield Quantity(dimension, low * size, high * size, bound, unit, low, start, end)


def _is_range(match: re.Match[str]) -> bool:
    changes = match.string.endswith(("由", "从"), 0, match.start()) and match["first_unit"]
    same_unit = match["first_unit"] in (None, match["unit"])
    return same_unit and not changes and value_of(match["first"]) < value_of(match["last"])


def _read(match: re.Match[str]) -> tuple[Dimension, float, float, float, str] | None:
    """The dimension, the two ends as written, the unit's size and the unit."""
    if match["rank"]:
        rank = value_of(match["rank"])
        return Dimension.RANK, rank, rank, 1, ""
    if match["halved"]:
        dimension, size = UNITS[match["halved"]]
        return dimension, 0.5, 0.5, size, match["halved"]
    if not match["first"]:
        share = _share(match)
        return None if share is None else (Dimension.SHARE, 100 * share, 100 * share, 0.01, "%")

    first, written = match["first"], match["unit"] or ""
    # Without a unit, Chinese numerals are mostly parts of words: 一起, 三民主义, 二二八.
    has_value = written or first[0].isdecimal() or first[-1] in "万亿" or match[0] == match.string
    if not has_value or _IDIOM.match(match.string, match.start("first")):
        return None
    unit = re.sub("[半多]", "", written)
    dimension, size = UNITS.get(unit, (Dimension.NUMBER, 1))
    if not unit and _POPULATION.search(match.string, max(0, match.start() - 12), match.start()):
        dimension = Dimension.PEOPLE
    low = high = value_of(first)
    if match["last"]:
        high = value_of(match["last"])
        # 3到5万 shares its 万.
        if match["last"][-1] in "千万亿" and first[-1] not in "千万亿" and not match["first_unit"]:
            shared = low * value_of("1" + match["last"][-1])
            low = shared if shared < high else low
    elif _NEIGHBOURS.match(first):
        low, high = value_of(first[0] + first[2:]), value_of(first[1:])
    elif "半" in written or match["tail"] == "半":
        low = high = low + 0.5
    if match["minus"]:
        low, high = -high, -low
    return dimension, low, high, size, unit


def _share(match: re.Match[str]) -> float | None:
    if match["half"]:
        return 0.5
    if match["tenths"]:
        extra = match["hundredths"] or "多"
        tenths = value_of(match["tenths"])
        hundredths = {"多": 0, "半": 5}[extra] if extra in "多半" else value_of(extra)
        return tenths / 10 + hundredths / 100 if tenths <= 10 else None
    whole = value_of(match["whole"] or match["below"])
    return value_of(match["part"] or match["above"]) / whole if whole else None

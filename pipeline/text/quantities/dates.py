"""Moments: years of any calendar, centuries, decades, periods, days and times of day."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from pipeline.text.quantities.amounts import TO
from pipeline.text.quantities.bounds import amount_bound, moment_bound
from pipeline.text.quantities.eras import PERIODS, REPUBLIC, YEAR_ONE
from pipeline.text.quantities.numerals import NUMERAL, value_of
from pipeline.text.quantities.quantity import (
    AGO,
    CENTURY,
    DECADE,
    PERIOD,
    Bound,
    Dimension,
    Quantity,
)

WESTERN = "西元"
ERA = f"[西公]元前?|纪元前|民国前|民前|{'|'.join(YEAR_ONE)}"
PRESENT = 2020
"""What 三百年前 counts back from. Such dates are round, so the very year does not matter."""

_PART = "(?:的?(?P<part>初[期叶年]?|早期|前期|中[期叶]|末[期叶年]?|[晚后]期|[上下前后]半[叶期]?))?"
_OPENERS = r"\d零〇一二两三四五六七八九十廿卅百千万元距西公纪民隔次翌第同前" + "".join(
    name[0] for name in PERIODS
)
_TIME = re.compile(
    # Most places can begin no time, and this passes over them at once.
    f"(?=[{_OPENERS}])(?:"
    f"(?P<since>距今(?:大?约|已?有|将?近|超过){{0,2}})?(?:(?P<era>{ERA}) ?)?"
    f"(?:第(?={NUMERAL} ?世纪)|(?<![第数几]))"
    f"(?P<number>{NUMERAL}|(?<=[^\\d十百千万])元(?=年)|万(?=年前))(?P<more>[多余])? ?"
    f"(?:(?P<century>世纪)(?:(?P<its_decade>{NUMERAL})年代)?|(?P<decade>年代)|(?P<year>年(?![级]))"
    f"|(?=(?:{TO}|、){NUMERAL} ?(?P<shared>世纪|年代|年))"
    rf"|(?<=\(\d{{4}})(?=\)|{TO}\d{{4}}\))|(?<=\d{{4}}\D\d{{4}})(?=\))"
    f"|(?(era)(?![\\d.])|(?!)))"
    f"(?P<ago>(?<=年)[以之]?前(?![后往期]))?{_PART}"
    f"|(?P<period>{'|'.join(sorted(PERIODS, key=len, reverse=True))})(?!{NUMERAL}年|元年)"
    f"(?:时?[期代]|年间)?{_PART.replace('part', 'period_part')}"
    "|(?P<next>(?<![间相每])[隔次翌]年|第二年|同年|前一年))"
)
_PARTS = {
    "初早": (0, 0.35),
    "中": (0.3, 0.7),
    "末晚": (0.65, 1),
    "前上": (0, 0.5),
    "后下": (0.5, 1),
}
_LASTS = re.compile("(?:[达了约近共续时期经过隔满每早晚差这]|超过|长|统治|已有|历史) ?$")
_TOOK = re.compile("(?:[持延]续|长达|历时|相[差隔]|[早晚]了)[了约]{0,2}$")
_LASTED = re.compile("的?(?:历史|时间|之久|来|多|国[民教]|义务|[以之]?后|内)")
_THREE_DIGITS = re.compile(r"[2-9]\d\d")
_LATER = re.compile("[以之]?后")
_LONGEST_WAIT, _LONGEST_STRETCH = 100, 10_000
_JOINED = re.compile(f"{TO}|、")

_DAY = re.compile(
    f"(?<!个)(?P<month>{NUMERAL}|[正元腊]) ?(?:月份?|(?=(?:{TO}|、){NUMERAL}月))"
    f"(?: ?初?(?P<day>{NUMERAL}) ?(?:[日号]|(?<=[一二三四五六七八九十])(?![个年次天])))?"
    f"|(?P<half>上午|早上|清晨|凌晨|中午|下午|傍晚|晚上|晚间)(?P<hour>{NUMERAL})[点时:]"
    f"(?:(?P<minute>{NUMERAL})分?|(?P<thirty>半))?"
)
_MONTH_STARTS = (0, *accumulate((31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)))
_NAMED_MONTHS = {"正": 1, "元": 1, "腊": 12}


def times(folded: str) -> Iterator[Quantity]:
    """A short year such as 九十年起 is read in the calendar that the text last named."""
    last: Quantity | None = None
    for match in _TIME.finditer(folded):
        time = _period(match) if match["period"] else _relative(match, last)
        time = time or (_numbered(match, last) if match["number"] else None)
        if time is None:
            continue
        if time.unit == AGO:
            _, start, _ = amount_bound(folded, *match.span())
            yield replace(time, start=start, end=match.end())
            continue
        end = match.start("ago") if match["ago"] else match.end()
        bound, start, end = moment_bound(folded, match.start(), end)
        time = replace(time, bound=bound, start=start, end=end)
        if not match["period"]:
            last = replace(time, unit=_era(match, last)) if time.unit == DECADE else time
        yield time


def days(folded: str) -> Iterator[Quantity]:
    """Months, days of a month and times of day."""
    for match in _DAY.finditer(folded):
        if match["hour"]:
            hour = value_of(match["hour"])
            hour += 12 * (hour < 12 and match["half"] in ("下午", "傍晚", "晚上", "晚间"))
            hour += 0.5 if match["thirty"] else value_of(match["minute"] or "0") / 60
            yield Quantity(Dimension.CLOCK, hour, hour, start=match.start(), end=match.end())
            continue
        month = int(_NAMED_MONTHS.get(match["month"]) or value_of(match["month"]))
        day = value_of(match["day"] or "0")
        if 1 <= month <= 12 and day <= 31:
            before = _MONTH_STARTS[month - 1]
            low, high = (before + day,) * 2 if day else (before + 1, _MONTH_STARTS[month])
            yield Quantity(Dimension.DAY, low, high, Bound.EXACT, "", month, *match.span())


def _period(match: re.Match[str]) -> Quantity:
    low, high = _part_of(*PERIODS[match["period"]], match["period_part"])
    return Quantity(Dimension.TIME, low, high, unit=PERIOD)


def _relative(match: re.Match[str], last: Quantity | None) -> Quantity | None:
    """隔年 and 三年后 count from the year before them."""
    if last is None or last.low != last.high:
        return None
    if match["next"]:
        step = {"同": 0.0, "前": -1.0}.get(match["next"][0], 1.0)
    elif match["year"] and not match["era"] and _LATER.match(match.string, match.end()):
        step = value_of(match["number"])
        if step >= _LONGEST_WAIT or match.string[match.start() - 1] not in ",。;":
            return None
    else:
        return None
    year = last.low + step
    return Quantity(Dimension.TIME, year, year, unit=last.unit, number=last.number + step)


def _numbered(match: re.Match[str], last: Quantity | None) -> Quantity | None:
    numeral = match["number"]
    number = {"元": 1, "万": 1e4}.get(numeral) or value_of(numeral)
    era, kind = _era(match, last), match["century"] or match["decade"] or match["shared"]
    is_year = len(numeral) == 4 and not re.search("[十百千万.]", numeral) and number < 2200
    is_year = is_year and not _TOOK.search(match.string, max(0, match.start() - 4), match.start())
    # 1800年前 is 1,800 years ago, but 1800年以前 and 1895年前 are "before".
    is_round = number % 100 == 0 and match["ago"] == "前"
    counted_back = match["ago"] and not match["era"] and (not is_year or is_round)
    is_prehistoric = number >= _LONGEST_STRETCH and kind in (None, "年") and not match["era"]
    if match["since"] or counted_back or is_prehistoric:
        bound = Bound.JUST_UNDER if match["more"] else Bound.ABOUT
        year = PRESENT - number
        return Quantity(Dimension.TIME, year, year, bound, AGO, number)
    if match["more"] or not number:
        return None
    is_year = is_year or (not era and _is_early_year(match))
    if kind == CENTURY:
        low = -100 * number if era.endswith("前") else 100 * number - 99
        if match["its_decade"]:
            number = value_of(match["its_decade"])
            low, kind = low - 1 + number, DECADE
    elif kind == DECADE:
        low = _western(era, number) if era or number > 100 else 1900 + number
    elif match["era"] or is_year or (era and _is_short_year(match, number, last)):
        year = number if is_year and not match["era"] and era != "西元前" else _western(era, number)
        if era == WESTERN and last and not match["era"] and number < 100:
            year += last.low // 100 * 100
        unit = era if match["era"] or not is_year else WESTERN
        return Quantity(Dimension.TIME, year, year, unit=unit, number=number)
    else:
        return None
    low, high = _part_of(low, low + (99 if kind == CENTURY else 9), match["part"])
    return Quantity(Dimension.TIME, low, high, unit=kind, number=number)


def _era(match: re.Match[str], last: Quantity | None) -> str:
    """The calendar that is named, or else the one that carries over; "" for neither."""
    if match["era"]:
        return re.sub("[公纪]元", WESTERN, match["era"])
    if last is None:
        return ""
    if _JOINED.fullmatch(match.string, last.end, match.start()):
        return "西元前" if last.high < 0 else "" if last.unit == CENTURY else last.unit
    carries = last.unit in YEAR_ONE and len(match["number"]) < 4 + ("百" in match["number"])
    return last.unit if carries and not match["century"] else ""


def _is_early_year(match: re.Match[str]) -> bool:
    """于618年 and 907年灭亡 are dates; 已有618年 and 300年的历史 are not."""
    text, start = match.string, match.start()
    if not (match["year"] and _THREE_DIGITS.fullmatch(match["number"])):
        return False
    is_placed = text.endswith(("于", "在", "自", "从", ",", "。"), 0, start)
    opens = start == 0 and text[match.end() : match.end() + 2].strip("。.") != ""
    return (is_placed or opens) and not _LASTED.match(text, match.end())


def _is_short_year(match: re.Match[str], number: float, last: Quantity | None) -> bool:
    """Whether a bare 38年 is a date and not a length of time."""
    text, start = match.string, match.start()
    if last and _JOINED.fullmatch(text, last.end, start):
        return True
    if _LASTS.search(text, max(0, start - 3), start) or _LASTED.match(text, match.end()):
        return False
    return last is not None and last.number < number < last.number + 60


def _western(era: str, number: float) -> float:
    if era in ("民前", "民国前"):
        return YEAR_ONE[REPUBLIC] - number
    return -number if era.endswith("前") else YEAR_ONE.get(era, 1) - 1 + number


def _part_of(low: float, high: float, part: str | None) -> tuple[float, float]:
    first, last = next((s for words, s in _PARTS.items() if part and part[0] in words), (0, 1))
    return round(low + first * (high - low)), round(low + last * (high - low))

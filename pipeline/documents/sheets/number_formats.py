"""A number or a date as a Chinese edition of Excel shows it."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from xlfmt import format_value

_YEAR_MONTH_DAY, _MONTH_DAY = 'yyyy"年"m"月"d"日"', 'm"月"d"日"'
_PERIOD = "上午/下午"
# A file names these formats only by number, and Excel supplies them in its own language. Where
# Taiwan's and the mainland's editions differ, this keeps the parts that both show.
BUILT_IN = {
    **{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00"},
    **{12: "# ?/?", 13: "# ??/??", 14: "yyyy/m/d", 15: "d-mmm-yy", 16: _MONTH_DAY, 17: "mmm-yy"},
    **{18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy/m/d h:mm"},
    **{30: "m/d/yy", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0"},
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00"),
    **dict.fromkeys((27, 31, 36, 50, 57), _YEAR_MONTH_DAY),
    **dict.fromkeys((28, 29, 51, 54, 58), _MONTH_DAY),
    **dict.fromkeys((32, 34, 52, 55), 'h"時"mm"分"'),
    **dict.fromkeys((33, 35, 53, 56), 'h"時"mm"分"ss"秒"'),
}
_SYSTEM_DATE = re.compile(r"\[\$-(?:F800|x-sysdate)\]", re.IGNORECASE)
_TAIWAN = re.compile(r"\[\$-(?:[0-9A-F]*404|zh-TW)\]", re.IGNORECASE)
_TOKEN = re.compile(rf'"[^"]*"|\\.|\[[^\]]*\]|General|E[-+]|(e+|g+|a{{3,4}}|{_PERIOD})', re.I)
_BEFORE_THE_REPUBLIC = 1911


def shown_number(value: float, code: str, from_1904: bool) -> str:
    whole = f"{value:.15g}"  # General rounds to the column's width, which says nothing to a pupil
    if code.lower() in ("", "general", "@"):
        return whole
    try:
        text = format_value(value, _localised(code, value, from_1904), from_1904).strip()
    except (ArithmeticError, ValueError):  # no date; Excel fills the cell with #
        return whole
    if _PERIOD in code:
        text = text.replace("AM", "上午").replace("PM", "下午")
    return whole if text.startswith("##") else text


def _localised(code: str, value: float, from_1904: bool) -> str:
    """The format, with what the library does not know spelled out: eras, weekdays, noon."""
    if _SYSTEM_DATE.search(code):
        return _YEAR_MONTH_DAY

    def spelled(token: re.Match[str]) -> str:
        if not token[1]:
            return token[0]
        moment = (datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)) + timedelta(value)
        in_taiwan = bool(_TAIWAN.search(code))
        match token[1][0].lower():
            case "e":
                return f'"{moment.year - _BEFORE_THE_REPUBLIC * in_taiwan}"'
            case "g":
                return f'"{"中華民國" if len(token[1]) > 2 else "民國"}"' * in_taiwan
            case "a":
                return (
                    f'"{"星期" if len(token[1]) > 3 else "週"}{"一二三四五六日"[moment.weekday()]}"'
                )
        return "AM/PM"

    return _TOKEN.sub(spelled, code)

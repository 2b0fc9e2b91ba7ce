"""The labels that word processors and browsers draw in front of list items."""

from __future__ import annotations

from string import ascii_lowercase, ascii_uppercase

CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
LETTERED = {"A": "upperLetter", "a": "lowerLetter", "I": "upperRoman", "i": "lowerRoman"}
"""The styles that HTML and OpenDocument name by their first label."""
_CHINESE = (*"一二三四五六七八九十", *(f"十{digit}" for digit in "一二三四五六七八九"))
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_SERIES = {
    "upperLetter": ascii_uppercase,
    "lowerLetter": ascii_lowercase,
    "upperRoman": _ROMAN,
    "lowerRoman": tuple(numeral.lower() for numeral in _ROMAN),
    "decimalEnclosedCircle": CIRCLED,
    "decimalEnclosedCircleChinese": CIRCLED,
    "decimalEnclosedFullstop": "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographLegalTraditional": "壹貳參肆伍陸柒捌玖拾",
    "chineseLegalSimplified": "壹贰叁肆伍陆柒捌玖拾",
    "ideographDigital": _CHINESE,
    "chineseCounting": _CHINESE,
    "chineseCountingThousand": _CHINESE,
    "japaneseCounting": _CHINESE,
    "taiwaneseCounting": _CHINESE,
    "taiwaneseCountingThousand": _CHINESE,
}


def list_label(style: str, number: int) -> str:
    """`style` is one of Word's names for number formats."""
    series = _SERIES.get(style, "")
    return series[number - 1] if 0 < number <= len(series) else str(number)

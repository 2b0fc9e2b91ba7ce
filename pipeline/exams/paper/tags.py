"""What a paper says about a question, in brackets: its type, its marks and its source."""

from __future__ import annotations

_OPEN, _CLOSE = r"[(（\[【〔]", r"[)）\]】〕]"
_INSIDE = r"[^()（）\[\]【】〔〕。？\n]"
_EXAM = (
    "[會会中高聯联統统月段模指特普]考|[學学基統统][測测]|分科|模[擬拟]|[一二三]模|真[題题]"
    "|期[中末]|改[編编寫写]|[試试][題题]|全[國国].{0,3}卷|新[課课][標标]"
)
MARKS = (
    f"{_OPEN} ?(?:本[題题]|每小?[題题格空]|共)?\\d{{1,3}}(?:\\.\\d)? ?"
    f"(?:分|[%％](?=[)）]\\s{{0,9}}$)) ?{_CLOSE}"
)
TYPE = (
    f"{_OPEN}(?P<tag>(?:[單单多複复][選选]|(?:[單单多][項项]|不定[項项])?[選选][擇择]|是非|判[斷断]"
    f"|填[充空])[題题]?|(?:[問问簡简]答|申[論论]|[論论]述)[題题]|[題题][組组])"
    f"(?:[,，] ?\\d{{1,3}}(?:\\.\\d)? ?分)?{_CLOSE}"
)
# Round brackets also hold asides such as （1905年廢除科考）, so there a source opens with its year.
SOURCE = (
    f"[\\[【〔]{_INSIDE}{{0,14}}?(?:{_EXAM}|[習习]作|[課课]本){_INSIDE}{{0,12}}{_CLOSE}"
    f"|{_OPEN}(?:改[編编寫写]自|仿)? ?(?:(?:20[0-3]\\d|1[01]\\d|9\\d)(?!\\d)"
    f"(?:{_INSIDE}{{0,14}}?(?:{_EXAM})|[春秋]? ?[·•‧・]\\D)){_INSIDE}{{0,20}}{_CLOSE}"
)

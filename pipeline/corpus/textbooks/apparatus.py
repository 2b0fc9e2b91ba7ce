"""The parts of a textbook that must not become evidence: exercises, contents, notes, imprint."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from pipeline.corpus.textbooks.furniture import LESSON_TITLE
from pipeline.corpus.textbooks.paragraphs import is_title
from pipeline.documents.lines import Line
from pipeline.words import Words

_NUMBERING = r"[\W\d一二三四五六七八九十]{0,12}"
_SCOPE = (
    "本[課课章節节冊册]|[課课][後后前堂時时]|[隨随]堂|[單单]元|章[末節节]|期[中末]|自我|[綜综]合|[學学][習习]"
    "|同步|[鞏巩]固|基[礎础]|[進进][階阶]|拓展|能力|[達达][標标]|[實实]力|[歷历][屆届]|精[選选]|典型|[總总]"
    "|[複復复][習习]|[參参]考|思考[與与和]?|[會会中高]考|模[擬拟]|素[養养]|牛刀"
)
_EXERCISES = (
    "(?:[練练][習习]|[習习]作|[評评]量|小?[測测][驗验試试]|[檢检自][測测]|作[業业]|[訓训演][練练]|小[試试]身手"
    "|[問问][題题][與与]?[討讨][論论]|想一想|[動动][動动][腦脑]|[練练]一[練练]|小[試试]牛刀|牛刀小[試试])[題题]?"
    "|(?:[複復复][習习]|[參参]考|[習习例試试真考]|[選选][擇择]|是非|[問问簡简]答|填[充空]|[單单多][選选]"
    "|判[斷断]|思考|配合|[討讨][論论])[題题]"
)
_REFERENCE = (
    "[參参]考(?:答案|[資资]料|文[獻献]|[書书]目)|延伸[閱阅][讀读]|[註注][釋释解腳脚]|目[錄录次]"
    "|版[權权][頁页]?|[編编][輯辑](?:大意|要旨)|[編编]者的[話话]|索引|外部[連链][結接]"
)
_APPARATUS = re.compile(
    f"(?:第.{{1,3}}[課课章節节]|{_NUMBERING}?)(?:{_SCOPE}){{0,3}}(?:{_EXERCISES}|{_REFERENCE}"
    "|(?i:exercises?|reviewquestions|references|contents|bibliography|furtherreading))"
    f"(?:[與与和及]?(?:思考|解答|答案|解析))?(?:{_NUMBERING}(?:[A-D][組组]?)?|[(（].*)"
)
_CONTENTS_ENTRY = re.compile(r".{1,60}?(?:[.…·．‧_-]{3,}|…)\s*\d{1,4}")
_IMPRINT_WORD = re.compile(
    "ISBN|版[權权]所有|著作[權权]所有|翻印必究|©|^(?:出版|[發发]行|主[編编]|[編编]著|印刷)[者人社]?[：:]"
)
_FOOTNOTE = re.compile(r"(?:\[\d{1,3}\]|[註注] ?\d{0,2}[：:])")
_SLOT = r"[(（][ \u3000]*[○╳×A-DＡ-Ｄ]?[ \u3000]*[)）]"
_EXERCISE = re.compile(
    f"^{_SLOT}\\s*\\d+[.、．]|^(?:\\d+[.、．]\\s*)?[(（][ \\u3000]+[)）]|[(（][ \\u3000]+[)）]。?$"
    r"|[？?].{0,40}(?:[(（][AＡ][)）].*[(（][BＢ][)）]|A[.、．].*B[.、．]|①.*②)"
    r"|^(?:答案|解答)[：:]"
)
_OPTION = re.compile(r"[(（][A-FＡ-Ｆ1-6][)）]|[A-FＡ-Ｆ][.、．]|[①-⑥]")
_ASKS = re.compile(r"[？?]$|^\d+[.、．].*(?:下列|何者)")
_UNFINISHED = re.compile(r"(?:例[題题]? ?\d|\d+[.、．]).*(?:[是為为有於于在]|[(（]\s*[)）]。?)")
_LETTERED = re.compile(r"[(（]?[AＡ][)）.、．][^。]*[BＢ][)）.、．]")
_NUMBERED = re.compile(r"[(（]|\d+[.、．]|[①-⑳]|[A-F][.、．]")
IMPRINT = Words("imprint", "版權資訊")
_UNRANKED = 9
_LEAST_PROSE = 30


def lesson_text(paragraphs: Sequence[Line]) -> tuple[list[Line], Counter[Words]]:
    kept: list[Line] = []
    left_out: Counter[Words] = Counter()
    skipping: Line | None = None
    in_question = False
    for index, line in enumerate(paragraphs):
        text = line.text
        after = paragraphs[index + 1].text if index + 1 < len(paragraphs) else ""
        if skipping and _ends_apparatus(skipping, line, after):
            skipping = None
        in_question = bool(
            _EXERCISE.search(text[:600])
            or (in_question and _OPTION.match(text))
            or (_ASKS.search(text[:600]) and _OPTION.match(after) and "。" not in after)
            or _leads_options(line, paragraphs[index + 1 : index + 3])
        )
        if skipping:
            left_out[Words(f'under "{skipping.text}"', f"「{skipping.text}」之下的內容")] += 1
        elif len(text) < 60 and _APPARATUS.fullmatch(text.replace(" ", "").replace("\u3000", "")):
            skipping = line
        elif in_question:
            left_out[Words("exercises", "練習題")] += 1
        elif _CONTENTS_ENTRY.fullmatch(text):
            left_out[Words("table of contents", "目錄")] += 1
        elif len(text) < 60 and _IMPRINT_WORD.search(text):
            left_out[IMPRINT] += 1
        elif _FOOTNOTE.match(text):
            left_out[Words("footnotes", "註腳")] += 1
        else:
            kept.append(line)
    return kept, left_out


def _leads_options(line: Line, following: Sequence[Line]) -> bool:
    """A numbered sentence that is left for lettered options to finish."""
    if not _UNFINISHED.fullmatch(line.text[:600]) or line.heading:
        return False
    return bool(_LETTERED.match(" ".join(each.text[:200] for each in following)))


def _ends_apparatus(opening: Line, line: Line, after: str) -> bool:
    if is_lesson_title(line) or (line.heading and line.heading <= (opening.heading or _UNRANKED)):
        return True
    if opening.heading or _NUMBERED.match(line.text) or _EXERCISE.search(line.text[:600]):
        return False
    # Plain text has no levels, so a box of exercises ends where prose begins again.
    prose = after if is_title(line.text) else line.text
    asks = re.search("[？?]|[請请]|_{2}|＿", prose) or _NUMBERED.match(prose)
    boxed = is_title(line.text) or re.search("想一想|[腦脑]|[討讨][論论]|目[錄录次]", opening.text)
    return bool(boxed) and len(prose) >= _LEAST_PROSE and prose.endswith("。") and not asks


def is_lesson_title(line: Line) -> bool:
    return bool(LESSON_TITLE.fullmatch(line.text)) and not _CONTENTS_ENTRY.fullmatch(line.text)

"""A paper's lines without page furniture, and with every marker in a plain spelling."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pipeline.documents.lines import HIDDEN, HIDE, UNHIDE, Line, base_text
from pipeline.documents.list_labels import CIRCLED
from pipeline.exams.keys import notation
from pipeline.exams.paper.answers import ANSWER_LABEL
from pipeline.exams.paper.tags import SOURCE
from pipeline.records import LETTERS


def _series(first: str, spellings: Sequence[str]) -> dict[int, str]:
    return {ord(first) + offset: spelling for offset, spelling in enumerate(spellings)}


_BRACKETED = [f"({letter})" for letter in LETTERS[:12]]
_SPELLINGS = {
    **_series("\ue18c", _BRACKETED[:5]),  # the Ministry of Examination's font
    **_series("\ue129", CIRCLED[:10]),
    **_series("\uf081", CIRCLED[:10]),  # Wingdings
    **_series("\uf08c", CIRCLED[:10]),
    **_series("❶", CIRCLED[:10]),
    **_series("➀", CIRCLED[:10]),
    **_series("➊", CIRCLED[:10]),
    **_series("Ⓐ", _BRACKETED),
    **_series("⑴", [f"({number})" for number in range(1, 21)]),
    ord("﹙"): "（",
    ord("﹚"): "）",
    ord("︵"): "（",
    ord("︶"): "）",
    ord("﹒"): "．",
}
# No page or table is this wide, so the rest of a gap says nothing.
_LONG_GAP = re.compile(r"([ \t\u3000]{256})[ \t\u3000]+")
_RESPELLED = re.compile(f"[{''.join(map(chr, _SPELLINGS))}]")
_ENCLOSED = re.compile("(?<![○◯(（])[○◯] ?([1-9])")
_WORDED = re.compile(r"[○◯] ?[1-9]\d*[^\W\d]")
_CIRCLE_AT_END = re.compile("(?<![○◯(（])[○◯] *$")
_PAGE = r"第\s*\d+\s*[頁页]|共\s*\d+\s*[頁页]"
_PAGE_LINE = re.compile(f"(?:^|[\\s(（])(?:{_PAGE})(?:$|[\\s，,/／()（）共])")
_SIGNPOST = "|".join(
    r" ?".join(re.findall(r"\[[^\]]+\]\??|.\??", phrase))
    for phrase in (
        "[請请]翻[頁页面背]面?[繼继]?[續续]?作?答?",
        "[請请][繼继][續续]作答",
        "[請请]接背面",
        "背面[還还尚仍]?有[試试題题][題题目]",
        "[試试]?[題题][目卷]?到?此?[結结]束",
        "以下空白",
    )
)
_FURNITURE = re.compile(
    r"[(（]?第\s*\d+\s*[頁页]\s*[，,/／(（]?\s*共\s*\d+\s*[頁页][)）]?"
    f"|[(（【<＜《~～※]{{0,3}}(?:{_SIGNPOST})[，,！!。]?[)）】>＞》~～※]{{0,3}}"
)
_FURNITURE_LINE = re.compile(
    r"[-–—－~]\s*\d+\s*[-–—－~]|(?i:page\s*\d+(?:\s*of\s*\d+)?|p\.\s*\d+)|\d+\s/\s\d+"
    r"|(?:[頁页]次|代[號号])[：:][\d\s－–、-]+|[-=_＿─—*]{5,}"
)
_CONTENT = re.compile(
    r"^\s*(?:[(（][^()（）]{0,5}[)）]|\w{1,4}[.、．]|[①-⑳⒈-⒛])|[。？?①]|[(（]A[)）]"
)
_FIELD = (
    "[編编][碼码號号]|出[處处]|[來来]源|[難难]易?度"
    "|知[識识][點点]|[認认]知[向層层][度次]|能力指[標标]"
    "|[學学][習习](?:[內内]容|表[現现])|章[節节]|[題题]型|配分|[試试][題题][編编][號号]"
)
_METADATA = re.compile(
    f"(?:^|(?<=[\\s。]))(?:(?:[【\\[](?:{_FIELD})[】\\]]|(?:{_FIELD})[：:]) ?[^\\s(（？]{{0,30}}"
    "(?:\\s+|$)){1,8}$"
)
# A marked quiz, as learning platforms print it, has the pupil's answer beside the key.
_PUPILS_ANSWER = re.compile(
    "(?:[我你您]的|[學学考]生的?)(?:答案|[選选][擇择]|作答)[:：] ?"
    f"(?:{notation.VALUE}|[^\\s正標标參参]{{0,30}})"
)
_OPEN_SLOT = re.compile(r"[(（][ \u3000]*$")
_SOURCE_FIRST = re.compile(f"\\A(?:{SOURCE}) ?(?=\\d+[.、．]|[(（][ \\u3000])")
_EMPTY_SLOT = "[(（][ \u3000]*+[)）]"
_AFTER_SLOT = f"{_EMPTY_SLOT}。?[ \\t\u3000]*+({notation.TRUTH}|{notation.LETTER}{{1,8}})"
_KEY_AFTER_SLOT = re.compile(
    f"{_AFTER_SLOT}(?=\\s*+$|\\s++(?:\\d++[.、．](?!\\d)|[(（]?[AＡ][)）.、．]))"
)
_KEY_BEFORE_STEM = re.compile(f"(?<=\\d[.、．]) ?{_AFTER_SLOT}(?=\\s++(?![B-DＢ-Ｄ]))")
_KEY_LIST = re.compile(f"\\s*\\d+[.、．]? ?{notation.VALUE}|.{{0,4}}[答解]案?\\s*$")


def clean(lines: Sequence[Line]) -> list[Line]:
    texts = [line.text for line in lines]
    # Pronunciation guides and enclosed digits are recognised across the whole paper.
    whole = _LONG_GAP.sub(r"\1", base_text("\n".join(texts)))
    whole = _RESPELLED.sub(lambda match: _SPELLINGS[ord(match[0])], whole)
    texts = _joined_circles([_revealed(text) for text in whole.split("\n")])
    texts = _with_keys_in_slots(texts)
    furniture = _furniture(texts)
    kept = []
    for number, (line, text) in enumerate(zip(lines, texts, strict=True)):
        bare = _PUPILS_ANSWER.sub("", _FURNITURE.sub("", text))
        if number not in furniture and (bare.strip() or not text.strip()):
            bare = _SOURCE_FIRST.sub("", _METADATA.sub("", bare).strip(" \u3000"))
            kept.append(line if bare == line.text else replace(line, text=bare))
    return kept


def _revealed(text: str) -> str:
    """Hidden text that the grammar knows for an answer is shown to it; the rest stays enclosed."""

    def reveal(match: re.Match[str]) -> str:
        hidden = match[1]
        in_slot = _OPEN_SLOT.search(text, max(0, match.start() - 8), match.start())
        alone = not (text[: match.start()] + text[match.end() :]).strip()
        if (in_slot and len(hidden.strip()) <= 5) or not hidden.strip():
            return hidden
        if not text[match.end() :].strip() and ANSWER_LABEL.match(hidden.strip()):
            return f" {hidden}"
        if (alone and _KEY_LIST.match(hidden)) or _METADATA.match(hidden.strip()):
            return hidden
        return match[0]

    if HIDE not in text:
        return text.replace(UNHIDE, "")
    return HIDDEN.sub(reveal, text)


def _with_keys_in_slots(texts: list[str]) -> list[str]:
    """`( ) B` is `( B )`. Before a stem it may also be ( ) B 國, unless most questions are so."""
    texts = [_KEY_AFTER_SLOT.sub(r"（ \1 ）", text) for text in texts]
    moved = [_KEY_BEFORE_STEM.sub(r"（ \1 ）", text) for text in texts]
    changed = sum(map(str.__ne__, texts, moved))
    left = changed and sum(bool(re.search(f"\\d[.、．] ?{_EMPTY_SLOT}", text)) for text in moved)
    return moved if changed > max(1, left) else texts


def _joined_circles(texts: list[str]) -> list[str]:
    """Word's enclosed digit leaves a PDF as a circle, perhaps a line break, and the digit."""
    whole = "\n".join(texts)
    if not (re.search(r"[○◯]\s?1", whole) and re.search(r"[○◯]\s?2", whole)):
        return texts
    for number in range(len(texts) - 1):
        starts_option = re.match(r"[1-9](?!\d*[.、．]\D)", texts[number + 1])
        if starts_option and (circle := _CIRCLE_AT_END.search(texts[number])):
            texts[number] = texts[number][: circle.start()]
            texts[number + 1] = "○" + texts[number + 1]

    def enclose(match: re.Match[str]) -> str:
        in_key_list = re.match(r"\d*[.、．] ?[○◯╳×XO]", match.string[match.end() : match.end() + 6])
        return match[0] if in_key_list else CIRCLED[int(match[1]) - 1]

    # A question with its key in a slot opens as a list of keys does, but its circles lead words.
    return [
        text if _KEY_LIST.match(text) and not _WORDED.search(text) else _ENCLOSED.sub(enclose, text)
        for text in texts
    ]


def _furniture(texts: Sequence[str]) -> set[int]:
    """Page numbers, the running heads beside them, and the blank lines around both."""
    found = {
        number
        for number, text in enumerate(texts)
        if _FURNITURE_LINE.fullmatch(text.strip())
        or (len(text) < 80 and _PAGE_LINE.search(text) and not _CONTENT.search(text))
    }
    beside = {
        near
        for number in found
        for step in (-1, 1)
        if (near := _next_text(texts, number, step)) is not None
    }
    titles = [text.strip() for text in texts[:6] if len(text.strip()) > 5]
    seen = Counter([*titles, *(texts[near].strip() for near in beside if near >= 6)])
    found |= {
        near
        for near in beside
        if seen[text := texts[near].strip()] > 1
        and not (_CONTENT.search(text) or ANSWER_LABEL.match(text) or len(text) < 4)
    }
    for number in list(found):
        for step in (-1, 1):
            near = _next_text(texts, number, step)
            found.update(range(number, number if near is None else near, step))
    return found


def _next_text(texts: Sequence[str], start: int, step: int) -> int | None:
    nearby = range(start + step, start + 5 * step, step)
    return next((at for at in nearby if 0 <= at < len(texts) and texts[at].strip()), None)

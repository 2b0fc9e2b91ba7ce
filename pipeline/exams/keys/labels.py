"""Which paper a list of keys is for, as its headings say: the subject, grade, version or unit."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Tag(NamedTuple):
    facet: str
    value: str


Label = frozenset[Tag]
SUBJECT, NAME = "subject", "name"
UNITS = ("課", "章", "單元", "回")

_SUBJECTS = {
    "國文": "[國国][語语]?文|[國国][語语]|(?<![英土])[語语]文|chinese",
    "英語": "英[語语]?文|英[語语]|english",
    "數學": "[數数][學学]|math(?:s|ematics)?",
    "自然": "自然(?:科[學学])?|科[學学]|理[綜综]|science",
    "理化": "理化",
    "物理": "物理|physics",
    "化學": "化[學学]|chemistry",
    "生物": "生物|biology",
    "地科": "地球科[學学]|地科",
    "社會": "社[會会]|文[綜综]|social",
    "歷史": "[歷历]史|history",
    "地理": "地理|geography",
    "公民": "公民(?:[與与](?:社[會会]|道德))?|政治|道德[與与]法治|道法|civics",
    "健康": "健康(?:教育|[與与][體体]育)?|健[體体教]",
    "生活": "生活",
}
_PARENTS = {
    **dict.fromkeys(("歷史", "地理", "公民"), "社會"),
    **dict.fromkeys(("理化", "物理", "化學", "生物", "地科"), "自然"),
}
# 社會 names a subject in 社會科 and 社會期末考, and none in 社會工作.
_SUBJECT = re.compile(
    f"(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _SUBJECTS.items())})"
    r"(?=[\W\d_]|$|[a-d甲乙]|[科考領领試试測测段期月小週周定參参標标答解卷題题選选第必單单練练複复學学"
    "部上下一二三四五六七八九與与及]|[閱阅][讀读]|[聽听]力)"
)
_PHRASE = re.compile(r"[^\W\da-z_級级期上下中小度年考次冊册一二三]\Z")
_OF_A_SUBJECT = re.compile("考?科|[領领]域|[試试][題题卷]")
_NUMERAL = "[一二三四五六七八九十\\d]{1,3}"
_OTHERS = re.compile(
    f"(?P<grade>{_NUMERAL})年[級级]|(?P<school>[高國国初][一二三])(?!次)"
    "|(?<![a-z])(?P<version>[a-d甲乙丙丁])[)]?卷|(?<!\\d)(?P<year>\\d{3,4})[學学]?年"
    f"|第(?P<sitting>{_NUMERAL})次|第(?P<課>{_NUMERAL})[課课]|第(?P<章>{_NUMERAL})章"
    f"|第(?P<單元>{_NUMERAL})[單单]元|第(?P<回>{_NUMERAL})回"
)
_SHOWN = {"grade": "{}年級", "version": "{}卷", "year": "{}年", "sitting": "第{}次"}
_DIGITS = str.maketrans("一二三四五六七八九国", "123456789國")
_LETTER_SPACING = re.compile(r"(?<!\w)([^\W\da-z]) +(?=[^\W\da-z](?!\w))")
_LONGEST_TITLE = 60


def is_title(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_TITLE and not re.search("[。？；]", text)


def label_in(title: str) -> Label:
    text = _plain(title)
    subjects = (
        Tag(SUBJECT, found.lastgroup or "")
        for found in _SUBJECT.finditer(text)
        if _is_a_name(found)
    )
    others = (
        Tag(facet, value.translate(_DIGITS))
        for found in _OTHERS.finditer(text.replace(" ", ""))
        for facet, value in found.groupdict().items()
        if value
    )
    return frozenset((*subjects, *others))


def _is_a_name(subject: re.Match[str]) -> bool:
    """In a lesson's title, such as 家庭生活 or 臺灣的自然, the word only ends a phrase."""
    before = subject.string[: subject.start()]
    return not _PHRASE.search(before) or bool(_OF_A_SUBJECT.match(subject.string, subject.end()))


def label_named(name: str) -> Label:
    """For a heading that surely names a paper, even if it is of no subject known here."""
    return label_in(name) or frozenset({Tag(NAME, name)} if name else ())


def under(outer: Label, inner: Label) -> Label:
    """A heading replaces what earlier ones said of the same things, and keeps the rest."""
    said = {tag.facet for tag in inner}
    said |= {SUBJECT, NAME} if said & {SUBJECT, NAME} else set()
    return inner | {tag for tag in outer if tag.facet not in said}


def paper_label(about: Sequence[str]) -> Label:
    """The first of the texts that speaks of a thing decides it: the cover, then the file's name."""
    label: Label = frozenset()
    for text in reversed(about):
        titles = filter(is_title, (" ".join(line.split()) for line in text.split("\n")))
        label = under(label, frozenset(tag for title in titles for tag in label_in(title)))
    return label


def shown(tag: Tag) -> str:
    return _SHOWN.get(tag.facet, f"第{{}}{tag.facet}" if tag.facet in UNITS else "{}").format(
        tag.value.upper()
    )


def values(label: Iterable[Tag], facet: str) -> set[str]:
    return {tag.value for tag in label if tag.facet == facet}


def fields(label: Label) -> set[str]:
    """Its subjects, with 歷史 counted as 社會."""
    return {_PARENTS.get(subject, subject) for subject in values(label, SUBJECT)}


def conflict(one: Label, other: Label) -> bool:
    """Whether they surely are of different papers. Grades and years have too many spellings."""
    ours, theirs = values(one, SUBJECT), values(other, SUBJECT)
    related = ours & (theirs | fields(other)) or theirs & fields(one)
    versions = values(one, "version"), values(other, "version")
    return bool(ours and theirs and not related) or (
        all(versions) and not set.intersection(*versions)
    )


def _plain(text: str) -> str:
    return _LETTER_SPACING.sub(r"\1", unicodedata.normalize("NFKC", text).lower())

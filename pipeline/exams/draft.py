"""A question as a file gives it, before its type and key are settled."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto

from pipeline.documents.lines import PICTURE
from pipeline.records import Flag
from pipeline.words import NOTHING, Words

SHOWN_PICTURE = "[圖]"
_QUOTED = 20


class Kind(Enum):
    """What a heading, a sheet's name or a column says that its questions are."""

    UNKNOWN = auto()
    SINGLE = auto()
    MULTIPLE = auto()
    TRUE_FALSE = auto()
    FILL_IN = auto()
    MATCHING = auto()
    GROUP = auto()
    MIXED = auto()
    """Questions with lettered options among written ones."""
    WRITTEN = auto()


_KIND_WORDS = {
    Kind.MIXED: "混合|非[選选][擇择]|[綜综]合|材料(?:分析|解析)",
    Kind.TRUE_FALSE: "是非|判[斷断](?=[題题正對对]|$|\\W)"
    "|[對对][錯错]|true[\\W_]*(?:or)?\\W*false|^tf$",
    Kind.MULTIPLE: "[多複复][選选]|多[重項项][選选]|不定[項项]"
    "|^multiple$|multi\\w*[\\W_]*(?:sel|ans|resp)",
    Kind.GROUP: "[題题][組组]|[閱阅][讀读]|reading|cloze",
    Kind.FILL_IN: "填[充空一填]|[選选][詞词]填|fill|blank",
    Kind.MATCHING: "配合(?=[題题]|$|\\W)|配[對对一]|匹配|[連连][連连一線线]|[選选]填|matching",
    Kind.WRITTEN: "[問问簡简]答|填[圖图]|申[論论]"
    "|[論论]述|作[文圖图]|勾[選选]|排[序列][題题]|排排看"
    "|改[錯错]|[解計计][釋释算]|解答[題题]|辨析|探究[題题]"
    "|[寫写][一寫写]|essay|short\\W*answer",
    Kind.SINGLE: "[單单][選选]|[選选][擇择]|[選选]一[選选]|single|choice",
}
KIND_WORD = re.compile(
    "|".join(f"(?P<{kind.name}>{words})" for kind, words in _KIND_WORDS.items()), re.IGNORECASE
)


WRITE_IN = re.compile("填[入上寫写進进]|代[號号]|打 ?[勾ˇ√✓Vv]|勾[選选]|配[對对]|排[序出]")
"""Under such an instruction, a slot before a phrase is no true/false question."""


def kind_of(name: str) -> Kind:
    """The first word decides: 是非題（請選擇○或╳） is true/false."""
    found = KIND_WORD.search(name.replace(" ", "").replace("\u3000", ""))
    return Kind[found.lastgroup] if found and found.lastgroup else Kind.UNKNOWN


def quoted(text: str) -> Words:
    """The start of a user's text, for a message about it."""
    text = " ".join(text[:100].replace(PICTURE, SHOWN_PICTURE).split())
    text = text if len(text) <= _QUOTED else f"{text[:_QUOTED]}…"
    return Words(f'"{text}"', f"「{text}」")


@dataclass(frozen=True, slots=True)
class Draft:
    place: Words
    stem: str
    options: tuple[str, ...] = ()
    key: str = ""
    """As it was written."""
    explanation: str = ""
    passage: str = ""
    kind: Kind = Kind.UNKNOWN
    id: str = ""
    fault: Words = NOTHING
    """Why the question cannot be read."""
    key_fault: Words = NOTHING
    """Why the key that the file gives cannot be used."""
    first_index: int | None = None
    """The number of the first option, where the layout settles it."""

    # Where a paper puts the question, and what its layout suggests.
    number: int | None = None
    part: int | None = None
    section: int = 0
    line: int = 0
    """The `index` of the line where the question starts."""
    slot: bool = False
    unsplit: str = ""
    """The stem with its options, kept when they may be only a list within a statement."""
    figures: tuple[bytes, ...] = ()
    labels: tuple[str, ...] = ()

    # What only records have.
    accepted: tuple[str, ...] | None = None
    lesson: str = ""
    evidence: tuple[str, ...] | None = None
    negated: bool | None = None
    flags: tuple[Flag, ...] | None = None
    own_fields: tuple[tuple[str, object], ...] = ()
    row: tuple[str, int] | None = None

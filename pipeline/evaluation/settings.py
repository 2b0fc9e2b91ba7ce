"""The settings that accuracy is given for: which questions, read with which evidence."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pipeline.errors import InputError
from pipeline.planning.plan import make_plan
from pipeline.records import Item, Source
from pipeline.words import Words


class Evidence(StrEnum):
    """What the reader is given. Each costs one pass over the questions."""

    GOLD = "gold"
    RETRIEVED = "retrieved"
    TEXTBOOK_ONLY = "textbook-only"
    WIKIPEDIA_ONLY = "wikipedia-only"
    CLOSED_BOOK = "closed-book"

    @property
    def step(self) -> Words:
        """The name of its pass, in a report of progress."""
        return Words(self.value, _CHINESE_STEPS[self])


_CHINESE_STEPS = {
    Evidence.GOLD: "以標註的依據作答",
    Evidence.RETRIEVED: "以檢索到的依據作答",
    Evidence.TEXTBOOK_ONLY: "只用課本作答",
    Evidence.WIKIPEDIA_ONLY: "只用維基百科作答",
    Evidence.CLOSED_BOOK: "不看依據作答",
}
SOLE_SOURCE = {Evidence.TEXTBOOK_ONLY: Source.TEXTBOOK, Evidence.WIKIPEDIA_ONLY: Source.WIKIPEDIA}


@dataclass(frozen=True, slots=True)
class Case:
    """A keyed question, and the subsets that it belongs to."""

    item: Item
    negated: bool
    catch_all: bool

    @classmethod
    def of(cls, item: Item) -> Case:
        # Every rule is on here, so that switching one off is measured on the same questions.
        plan = make_plan(item.question)
        return cls(item, plan.negated and bool(item.question.options), plan.has_catch_all)

    @property
    def id(self) -> str:
        return self.item.question.id

    @property
    def has_gold(self) -> bool:
        return bool(self.item.evidence)


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    evidence: Evidence
    meaning: str
    includes: Callable[[Case], bool] = lambda case: True


GSE1 = Setting(
    "GSE1", Evidence.GOLD, "questions that have gold evidence, read with it", lambda c: c.has_gold
)
LSE = Setting("LSE", Evidence.RETRIEVED, "all questions, read with retrieved evidence")
LSE_SE1 = Setting(
    "LSE-SE1", Evidence.RETRIEVED, "GSE1's questions, read with retrieved evidence", GSE1.includes
)
ABLATIONS = tuple(
    Setting(evidence.value, evidence, f"all questions, read with {what}")
    for evidence, what in {
        Evidence.TEXTBOOK_ONLY: "evidence from the textbooks alone",
        Evidence.WIKIPEDIA_ONLY: "evidence from Wikipedia alone",
        Evidence.CLOSED_BOOK: "nothing but their own passage, if they have one",
    }.items()
)
SETTINGS = (
    GSE1,
    Setting(
        "GSE1-Neg", Evidence.GOLD, "GSE1's negated questions", lambda c: c.has_gold and c.negated
    ),
    Setting(
        "GSE1-AllAbv&NonAbv",
        Evidence.GOLD,
        "GSE1's questions with an all-of-the-above or none-of-the-above option",
        lambda case: case.has_gold and case.catch_all,
    ),
    LSE,
    LSE_SE1,
    Setting(
        "LSE-SE2",
        Evidence.RETRIEVED,
        "questions for which no gold evidence exists, read with retrieved evidence",
        lambda case: case.item.evidence == (),
    ),
    *ABLATIONS,
)


def ablations_named(names: Sequence[str], held: Collection[Source]) -> list[Evidence]:
    """`held` are the sources that can be retrieved from."""
    known = {setting.name: setting.evidence for setting in ABLATIONS}
    for name in names:
        if name not in known:
            raise InputError(
                Words(
                    f"There is no setting {name!r}; choose from {', '.join(known)}.",
                    f"沒有「{name}」這種設定，請從 {'、'.join(known)} 中選擇。",
                    ("also",),
                )
            )
        if (source := SOLE_SOURCE.get(known[name])) and source not in held:
            raise InputError(
                Words(
                    f"{name} needs {source} passages, and the index has none.",
                    f"{name} 需要 {source} 的段落，但索引裡沒有。",
                ),
                remedy=Words(
                    "Index some, or leave it out.",
                    "請把它們加入索引，或不做這項比較。",
                    ("also",),
                    "index",
                ),
            )
    return [known[name] for name in names]

"""Whether a question can be answered from the lessons that an exam is set on."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from pipeline.checking.grounds import needed
from pipeline.checking.quoting import quoted
from pipeline.checking.records import Finding, Remark, Sentence
from pipeline.planning.plan import Plan
from pipeline.records import Answer, Basis, Source
from pipeline.text.overlap import Rarity, terms_of
from pipeline.words import Words, joined, verbatim

# A search always finds something, and a reader may guess right from it.
_AS_GOOD = 0.8


def outside(answer: Answer, lessons: Collection[str]) -> list[Sentence]:
    return [
        one
        for one in needed(answer)
        if one.passage.source is Source.TEXTBOOK and one.passage.document not in lessons
    ]


def says_as_much(rarity: Rarity, plan: Plan, within: Answer, anywhere: Answer) -> bool:
    """Whether the lessons alone give the same answer, from sentences that fit about as well."""
    if within.basis is not Basis.TEXTBOOK or within.answer != anywhere.answer:
        return False
    wanted = rarity.wanted(terms_of("，".join([plan.topic, *plan.claims])))
    inside, best = (
        wanted.share_in(terms_of("".join(one.text for one in needed(answer))))
        for answer in (within, anywhere)
    )
    return inside >= _AS_GOOD * best


def about_the_scope(answer: Answer, lessons: Collection[str]) -> Iterator[Remark]:
    if lessons and (beyond := outside(answer, lessons)):
        titles = dict.fromkeys(one.passage.title or one.passage.document for one in beyond)
        where = joined(map(verbatim, titles), ", ", "、")
        words = Words(
            f"Its evidence is outside the chosen lessons, in {where}.",
            f"本題的依據在「{where.chinese}」，不在所選的範圍內。",
        )
        yield Remark(Finding.OUT_OF_SCOPE, words, tuple(map(quoted, beyond)), answer.confidence)

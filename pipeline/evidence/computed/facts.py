"""The evidence's quantities, each tied to the words of a question."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pipeline.evidence.computed.clauses import LIFE_WORDS, Clause, clauses_of, key_of, reach
from pipeline.evidence.computed.reckoning import Ground
from pipeline.evidence.term_weights import share, weigh
from pipeline.records import Evidence, Passage
from pipeline.text.aligned import aligned
from pipeline.text.overlap import terms_of
from pipeline.text.quantities.quantity import PERIOD, Dimension, Quantity
from pipeline.text.quantities.reading import quantities, without
from pipeline.text.quantities.units import UNIT

# The wording of a sum or a question, which says nothing of its subject.
_ASKING = re.compile(
    f"(?:多少|几|哪一?个?|什么)(?:{UNIT}|世纪|时候)?|多久|何[者时]|请问|[下以]列|[根依]据|依照?|课[文本]"
    "|[西公]元|民国|世纪|换算成?|相当于|也就是|大?约|[那这哪]个|年份|相[差隔距]|[一总]共|合计|加起来|正确|叙述|发生"
)
_MOST_PASSAGES = 20
_LEAST_RELEVANCE = 0.002
_GIVEN_REACH = 4
_ASIDE_TRUST = 0.6
_NAMED = 0.5


@dataclass(frozen=True, slots=True)
class Paragraph:
    passage: Passage
    trust: float
    """Falls slowly with the search's score, since the words near a quantity matter more."""
    clauses: tuple[Clause, ...]
    terms: frozenset[str]


@dataclass(frozen=True, slots=True)
class Fact:
    quantity: Quantity
    cover: tuple[float, ...]
    """For each term of the subject, the part of its weight that stands near the quantity."""
    ground: Ground | None
    """None for a quantity that the question itself gives."""

    @property
    def tie(self) -> float:
        return sum(self.cover)


class Digest:
    """The passages in hand, cut into clauses."""

    def __init__(self, hits: Iterable[Evidence]) -> None:
        scores: dict[Passage, float] = {}
        for hit in sorted(hits, key=lambda hit: -hit.chance):
            scores.setdefault(hit.passage, hit.chance)
        best = max(scores.values(), default=0.0)
        self.paragraphs = [
            _paragraph(passage, 0.7 + 0.3 * (score / best) ** 0.3)
            for passage, score in list(scores.items())[:_MOST_PASSAGES]
            if score > _LEAST_RELEVANCE * best
        ]
        self._clauses = [clause.terms for one in self.paragraphs for clause in one.clauses]

    def says(self, folded: str, of: str = "") -> bool:
        """Whether one clause has these words, and most of those of a thing."""
        subject = self.weigh(subject_terms(of))
        return any(
            folded in clause.folded and (not subject or share(subject, clause.terms) > _NAMED)
            for one in self.paragraphs
            for clause in one.clauses
        )

    def weigh(self, terms: Iterable[str]) -> dict[str, float]:
        return weigh(terms, self._clauses)

    def facts(self, subject: dict[str, float]) -> list[Fact]:
        """All the quantities, the best tied to the subject first."""
        found = [
            Fact(
                quantity,
                _cover(subject, one.clauses, place, quantity, one.trust),
                (one.passage, clause.sentence),
            )
            for one in self.paragraphs
            for place, clause in enumerate(one.clauses)
            for quantity in clause.quantities
        ]
        return sorted(found, key=lambda fact: -fact.tie)


def given_facts(text: str, subject: dict[str, float]) -> list[Fact]:
    """The quantities that a question states. Each accounts only for the words just around it."""
    found = []
    for quantity in quantities(text):
        if quantity.unit != PERIOD:
            near = text[max(0, quantity.start - _GIVEN_REACH) : quantity.end + _GIVEN_REACH]
            terms = terms_of(near) | {key_of(quantity)}
            cover = tuple(weight * (term in terms) for term, weight in subject.items())
            found.append(Fact(quantity, cover, None))
    return found


def subject_terms(text: str, asked: Quantity | None = None) -> frozenset[str]:
    """What a text is about. Its quantities count by value, apart from the one in question."""
    found = [q for q in quantities(text) if q.unit != PERIOD or q == asked]
    words = _ASKING.sub("□", without(aligned(text), found))
    return terms_of(words).union(key_of(quantity) for quantity in found if quantity != asked)


def _cover(
    subject: dict[str, float],
    clauses: Sequence[Clause],
    place: int,
    quantity: Quantity,
    trust: float,
) -> tuple[float, ...]:
    # Someone's dates answer only a question of birth or death.
    if clauses[place].is_aside and quantity.dimension is Dimension.TIME:
        trust *= _ASIDE_TRUST if LIFE_WORDS.isdisjoint(subject) else 1
    nearest: dict[str, float] = {}
    for at, closeness in sorted(reach(clauses, place, quantity), key=lambda near: near[1]):
        nearest |= dict.fromkeys(clauses[at].terms.intersection(subject), closeness)
    return tuple(trust * weight * nearest.get(term, 0.0) for term, weight in subject.items())


def _paragraph(passage: Passage, trust: float) -> Paragraph:
    clauses = clauses_of(passage.text)
    return Paragraph(passage, trust, clauses, frozenset().union(*(one.terms for one in clauses)))

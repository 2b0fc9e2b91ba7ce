"""The terms that a clue is chosen from: spans of passages, and answers to like questions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.evidence.blanks import fillings
from pipeline.planning.affirming import affirmative
from pipeline.planning.plan import Plan
from pipeline.readers.genmc.answers import Votes
from pipeline.records import Citation, Evidence, Passage
from pipeline.text.folding import fold
from pipeline.text.overlap import terms_of

_MOST_SPANS, _MOST_TERMS, _MOST_SENTENCES = 5, 8, 3
# A span's chance, and an answer's vote, say nothing once they are well below these.
_SPAN_BY_CHANCE, _VOTE_BY_CHANCE = 0.01, 0.003


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    source: str
    """The sentence that holds it, or the question that it answered."""
    priors: tuple[float, float]
    """Logs of how well it fits the passages, and of the vote of like questions."""
    passage: Passage | None = None
    """Of a span."""


def asked(plan: Plan) -> str:
    """A clue is something true, also where the question asks for what is not."""
    return affirmative(plan.topic) if plan.negated else plan.topic


def propose(stem: str, found: Sequence[Evidence], votes: Votes, longest: int) -> tuple[Term, ...]:
    """A word that the stem already has is no clue."""
    given, terms = fold(stem), {}

    def offer(text: str, source: str, chance: float, passage: Passage | None = None) -> None:
        folded = fold(text)
        if folded not in terms and folded not in given and len(folded) <= longest:
            priors = math.log(chance + _SPAN_BY_CHANCE), math.log(votes.of(text) + _VOTE_BY_CHANCE)
            terms[folded] = Term(text, source, priors, passage)

    for span in fillings(stem, found, _MOST_SPANS):
        offer(span.text, span.sentence, math.exp(span.features["span"]), span.passage)
    for question, answer in votes.ranked():
        if len(terms) == _MOST_TERMS:
            break
        offer(answer, question, 0.0)
    return tuple(terms.values())


def sentences_of(terms: Sequence[Term], room: int) -> tuple[Citation, ...]:
    """Where the likeliest spans stand, as far as there is room. No token is under a character."""
    cited: list[Citation] = []
    for one in dict.fromkeys(Citation(t.passage, t.source) for t in terms if t.passage):
        if len(cited) < _MOST_SENTENCES and (length := len(fold(one.text))) <= room:
            cited.append(one)
            room -= length
    return tuple(cited)


def likeness(first: str, second: str) -> float:
    """Dice's coefficient, over characters and their pairs."""
    one, other = terms_of(first), terms_of(second)
    return 2 * len(one & other) / max(len(one) + len(other), 1)

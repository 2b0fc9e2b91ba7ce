"""Where the evidence speaks of each of several things."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.evidence.computed.clauses import Clause
from pipeline.evidence.computed.facts import Digest, Paragraph, subject_terms
from pipeline.evidence.computed.reckoning import Ground
from pipeline.evidence.term_weights import share

_IN_NEIGHBOUR, _IN_SENTENCE, _IN_PARAGRAPH = 0.7, 0.5, 0.25
_TOGETHER_IN_PARAGRAPH, _TOGETHER_IN_LESSON, _ON_TOPIC = 0.3, 0.25, 0.1
_LEAST_MATCH = 0.2
_MOST_PLACES = 6


@dataclass(frozen=True, slots=True)
class Place:
    paragraph: Paragraph
    index: int
    """Of the clause."""
    offset: float
    """In the paragraph."""
    match: float
    """How much of the thing's wording is there."""
    score: float
    """The match, and more where the other things and the topic are too."""

    @property
    def clause(self) -> Clause:
        return self.paragraph.clauses[self.index]

    @property
    def ground(self) -> Ground:
        return self.paragraph.passage, self.clause.sentence


def locate(things: Sequence[str], topic: str, digest: Digest) -> list[list[Place]]:
    """For each thing its likeliest places, the best first."""
    terms = [subject_terms(thing) for thing in things]
    common = frozenset.intersection(*terms)
    subjects = [digest.weigh(own - common or own) for own in terms]
    context = digest.weigh(subject_terms(topic) | common)
    paragraphs = digest.paragraphs
    matches = [[_matches(subject, one) for one in paragraphs] for subject in subjects]
    held = [[max(row, default=0.0) ** 2 for row in rows] for rows in matches]
    in_lesson: defaultdict[str, list[float]] = defaultdict(lambda: [0.0] * len(things))
    for which, row in enumerate(held):
        for one, match in zip(paragraphs, row, strict=True):
            lesson = in_lesson[one.passage.document]
            lesson[which] = max(lesson[which], match)

    found = []
    for subject, rows in zip(subjects, matches, strict=True):
        places = []
        for at, (one, row) in enumerate(zip(paragraphs, rows, strict=True)):
            company = _TOGETHER_IN_PARAGRAPH * sum(other[at] for other in held)
            company += _TOGETHER_IN_LESSON * sum(in_lesson[one.passage.document])
            places += [
                Place(
                    one,
                    index,
                    _offset(subject, one.clauses[index]),
                    match,
                    match * (one.trust + company / len(things))
                    + _ON_TOPIC * share(context, one.clauses[index].terms),
                )
                for index, match in enumerate(row)
                if match > _LEAST_MATCH
            ]
        found.append(sorted(places, key=lambda place: -place.score)[:_MOST_PLACES])
    return found


def _matches(subject: dict[str, float], paragraph: Paragraph) -> list[float]:
    """For each clause, the weight of the subject in it, and at a discount around it."""
    clauses = paragraph.clauses
    matches = [0.0] * len(clauses)
    # One character in common, as 民宿 has with 先民, is chance.
    shared = paragraph.terms.intersection(subject)
    if len(shared) < min(2, len(subject)) or share(subject, shared) <= _LEAST_MATCH:
        return matches
    holders = {
        term: [at for at, clause in enumerate(clauses) if term in clause.terms]
        for term in subject
        if term in paragraph.terms
    }

    def closeness(at: int, other: int) -> float:
        if clauses[at].sentence_number != clauses[other].sentence_number:
            return _IN_PARAGRAPH
        return 1.0 if at == other else _IN_NEIGHBOUR if abs(at - other) == 1 else _IN_SENTENCE

    for at in {at for found in holders.values() for at in found}:
        matches[at] = sum(
            subject[term] * max(closeness(at, other) for other in found)
            for term, found in holders.items()
        )
    return matches


def _offset(subject: dict[str, float], clause: Clause) -> float:
    """The middle of the stretch of the clause that holds most of the subject."""
    text = clause.folded
    heat = [
        subject.get(text[at], 0.0) + subject.get(text[at : at + 2], 0.0) for at in range(len(text))
    ]
    peak = max(range(len(text)), key=lambda at: heat[at] + sum(heat[max(0, at - 1) : at + 3]))
    return clause.start + peak

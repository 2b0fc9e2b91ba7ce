"""Annotators' markings as gold evidence."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pipeline.errors import InputError
from pipeline.evaluation.doccano.files import Marking
from pipeline.evaluation.doccano.offsets import Located, locate
from pipeline.evaluation.doccano.text import join
from pipeline.records import Item

_Opinion = tuple[Marking, frozenset[int]]


@dataclass(frozen=True, slots=True)
class Annotated:
    items: tuple[Item, ...]
    """Every question, in order; those that no marking names are as they were."""
    with_evidence: int
    without_evidence: int
    disagreements: tuple[str, ...]
    problems: tuple[str, ...]


def annotate(
    items: Sequence[Item], markings: Sequence[Marking], unit: str | None = None
) -> Annotated:
    """Every sentence that any annotator touched is evidence."""
    problems: list[str] = []
    opinions = _opinions(items, markings, unit, problems)
    # Doccano writes a file for each member of a project, even one who never annotated.
    active = {marking.file for marking in markings if marking.spans}
    if not active:
        problems.append("nothing at all is marked; was the project exported before annotation?")
    annotated, disagreements = {}, []
    for item in items:
        name = item.question.id
        if name not in opinions:
            continue
        given = [opinion for opinion in opinions[name] if opinion[0].file in active]
        if len({tuple(join(marking.text, chosen)) for marking, chosen in given}) > 1:
            disagreements.append(f"question {name}: {'; '.join(map(_describe, given))}")
        evidence = _union(given)
        if item.evidence and "".join(item.evidence) == "".join(evidence):
            evidence = item.evidence  # unchanged, so it keeps its own division into passages
        if item.evidence and not evidence:
            problems.append(f"question {name} had gold evidence, and now nothing is marked")
        lesson = item.lesson or next((marking.lesson for marking, chosen in given if chosen), "")
        annotated[name] = replace(item, evidence=evidence, lesson=lesson)
    with_evidence = sum(bool(item.evidence) for item in annotated.values())
    return Annotated(
        tuple(annotated.get(item.question.id, item) for item in items),
        with_evidence,
        len(annotated) - with_evidence,
        tuple(disagreements),
        tuple(problems),
    )


def _opinions(
    items: Sequence[Item], markings: Sequence[Marking], unit: str | None, problems: list[str]
) -> dict[str, list[_Opinion]]:
    stems = {item.question.id: item.question.stem for item in items}
    uses = Counter(stems.values())
    by_stem = {stem: name for name, stem in stems.items() if uses[stem] == 1}
    opinions: defaultdict[str, list[_Opinion]] = defaultdict(list)
    matched = False
    for marking, located in _located(markings, unit, problems):
        where = f"{marking.file}, {marking.place}"
        name = marking.question_id if marking.question_id in stems else by_stem.get(marking.stem)
        if name is None:
            wanted = marking.question_id or marking.stem
            reason = f"there is no question {wanted!r}" if wanted else 'it has no "question_id"'
            problems.append(f"{where}: {reason}; skipped")
            continue
        matched = True
        if marking.stem and marking.stem != stems[name]:
            problems.append(f"{where}: question {name} is now worded otherwise; check its evidence")
        problems += (
            f"{where}: the span {start}-{end} of question {name} is out of range or on no "
            f"sentence (the text has {len(marking.text)} characters); skipped"
            for start, end in located.lost
        )
        # Spans that were all lost do not say that no evidence exists.
        if located.sentences or not located.lost:
            opinions[name].append((marking, located.sentences))
    if not matched:
        raise InputError(
            f'{markings[0].file}: no record has the "question_id" of one of the questions; '
            "give the file that `textbook-qa doccano export` was given."
        )
    return opinions


def _located(
    markings: Sequence[Marking], unit: str | None, problems: list[str]
) -> Iterator[tuple[Marking, Located]]:
    for file, group in groupby(markings, key=lambda marking: marking.file):
        of_file = list(group)
        located = locate(of_file, unit)
        problems += (
            f"{file}: offsets counted as {guess}, a guess that decides {count} of its records"
            + ("" if unit else "; --offsets sets the unit")
            for guess, count in Counter(found.guess for found in located if found.guess).items()
        )
        yield from zip(of_file, located, strict=True)


def _union(opinions: Sequence[_Opinion]) -> tuple[str, ...]:
    by_text: defaultdict[str, set[int]] = defaultdict(set)
    for marking, chosen in opinions:
        by_text[marking.text] |= chosen
    return tuple(dict.fromkeys(p for text, chosen in by_text.items() for p in join(text, chosen)))


def _describe(opinion: _Opinion) -> str:
    marking, chosen = opinion
    passages = "".join(f"「{passage}」" for passage in join(marking.text, chosen))
    return f"{marking.annotator} marked {passages or 'nothing'}"

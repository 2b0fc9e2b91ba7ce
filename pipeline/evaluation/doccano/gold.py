"""Annotators' markings as gold evidence."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.evaluation.doccano.files import NO_EVIDENCE, Marking
from pipeline.evaluation.doccano.offsets import Located, locate
from pipeline.evaluation.doccano.text import join
from pipeline.exams.exam import labelled
from pipeline.records import Item
from pipeline.words import Words, joined

_Opinion = tuple[Marking, frozenset[int]]


@dataclass(frozen=True, slots=True)
class Annotated:
    items: tuple[Item, ...]
    """Every question, in order; those on which no annotator has spoken are as they were."""
    with_evidence: int
    without_evidence: int
    unmarked: int
    """How many were left as they were because their records hold no span."""
    disagreements: tuple[Words, ...]
    problems: tuple[Words, ...]


def annotate(
    items: Sequence[Item],
    markings: Sequence[Marking],
    unit: str | None = None,
    *,
    unmarked_means_none: bool = False,
) -> Annotated:
    """Every sentence that any annotator touched is evidence.

    A download does not say which records are finished, so by default an empty one says nothing.
    """
    problems: list[Words] = []
    opinions = _opinions(items, markings, unit, problems)
    # Doccano writes a file for each member of a project, even one who never annotated.
    active = {marking.file for marking in markings if marking.spans or marking.denies}
    if not active:
        problems.append(
            Words(
                "nothing at all is marked; was the project exported before annotation?",
                "完全沒有標註；專案是不是在標註之前就匯出了？",
            )
        )
    annotated, disagreements = {}, []
    for item in items:
        name = item.question.id
        if name not in opinions:
            continue
        given = [
            (marking, chosen)
            for marking, chosen in opinions[name]
            if chosen or marking.denies or (unmarked_means_none and marking.file in active)
        ]
        if not (given or unmarked_means_none):
            continue
        if len({tuple(join(marking.text, chosen)) for marking, chosen in given}) > 1:
            marked = joined(map(_describe, given), "; ", "；")
            disagreements.append(labelled(Words(f"question {name}", f"第 {name} 題"), marked))
        evidence = _union(given)
        if item.evidence and "".join(item.evidence) == "".join(evidence):
            evidence = item.evidence  # unchanged, so it keeps its own division into passages
        if item.evidence and not evidence:
            problems.append(
                Words(
                    f"question {name} had gold evidence, and is now said to have none",
                    f"第 {name} 題原本有標註依據，現在卻改為沒有依據",
                )
            )
        lesson = item.lesson or next((marking.lesson for marking, chosen in given if chosen), "")
        annotated[name] = replace(item, evidence=evidence, lesson=lesson)
    with_evidence = sum(bool(item.evidence) for item in annotated.values())
    return Annotated(
        tuple(annotated.get(item.question.id, item) for item in items),
        with_evidence,
        len(annotated) - with_evidence,
        len(opinions) - len(annotated),
        tuple(disagreements),
        tuple(problems),
    )


def _opinions(
    items: Sequence[Item], markings: Sequence[Marking], unit: str | None, problems: list[Words]
) -> dict[str, list[_Opinion]]:
    stems = {item.question.id: item.question.stem for item in items}
    uses = Counter(stems.values())
    by_stem = {stem: name for name, stem in stems.items() if uses[stem] == 1}
    opinions: defaultdict[str, list[_Opinion]] = defaultdict(list)
    matched = False
    for marking, located in _located(markings, unit, problems):
        where = at(marking.file, marking.place)
        name = marking.question_id if marking.question_id in stems else by_stem.get(marking.stem)
        if name is None:
            wanted = marking.question_id or marking.stem
            reason = (
                Words(
                    f"there is no question {wanted!r}; skipped", f"找不到「{wanted}」這一題，已略過"
                )
                if wanted
                else Words('it has no "question_id"; skipped', '沒有 "question_id"，已略過')
            )
            problems.append(labelled(where, reason))
            continue
        matched = True
        if marking.stem and marking.stem != stems[name]:
            problems.append(
                labelled(
                    where,
                    Words(
                        f"question {name} is now worded otherwise; check its evidence",
                        f"第 {name} 題的文字已經不同，請檢查它的依據",
                    ),
                )
            )
        problems += (
            labelled(
                where,
                Words(
                    f"the span {start}-{end} of question {name} is out of range or on no "
                    f"sentence (the text has {len(marking.text)} characters); skipped",
                    f"第 {name} 題的標註 {start}-{end} 超出範圍或不在任何句子上"
                    f"（全文 {len(marking.text)} 字），已略過",
                ),
            )
            for start, end in located.lost
        )
        if marking.denies and located.sentences:
            both = Words(
                f"question {name} has both {NO_EVIDENCE} and marked sentences, which are kept",
                f"第 {name} 題同時標了 {NO_EVIDENCE} 與依據，已保留依據",
            )
            problems.append(labelled(where, both))
        # Spans that were all lost do not say that no evidence exists.
        if located.sentences or not located.lost:
            opinions[name].append((marking, located.sentences))
    if not matched:
        raise InputError(
            Words(
                'No record has the "question_id" of one of the questions.',
                '沒有任何一筆的 "question_id" 屬於這些題目。',
            ),
            at(markings[0].file),
            Words("Give the questions that were exported.", "請提供當初匯出的那份題目。"),
        )
    return opinions


def _located(
    markings: Sequence[Marking], unit: str | None, problems: list[Words]
) -> Iterator[tuple[Marking, Located]]:
    for file, group in groupby(markings, key=lambda marking: marking.file):
        of_file = list(group)
        located = locate(of_file, unit)
        problems += (
            Words(
                f"{file}: offsets counted as {guess}, a guess that decides {count} of its records",
                f"{file}：位置是以 {guess} 計算，這項推測影響其中 {count} 筆",
                () if unit else ("offsets",),
            )
            for guess, count in Counter(found.guess for found in located if found.guess).items()
        )
        yield from zip(of_file, located, strict=True)


def _union(opinions: Sequence[_Opinion]) -> tuple[str, ...]:
    by_text: defaultdict[str, set[int]] = defaultdict(set)
    for marking, chosen in opinions:
        by_text[marking.text] |= chosen
    return tuple(dict.fromkeys(p for text, chosen in by_text.items() for p in join(text, chosen)))


def _describe(opinion: _Opinion) -> Words:
    marking, chosen = opinion
    passages = "".join(f"「{passage}」" for passage in join(marking.text, chosen))
    return Words(
        f"{marking.annotator} marked {passages or 'no evidence'}",
        f"{marking.annotator} {f'標註了{passages}' if passages else '認為沒有依據'}",
    )

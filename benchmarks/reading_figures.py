"""The figures that the accuracy of a reader is told in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from benchmarks import reading_sets as sets
from pipeline.evidence.gold import holds_gold
from pipeline.records import Answer, Flag, Item
from pipeline.training.calibration.question_sets import GOLD, RETRIEVED, STATEMENTS
from pipeline.training.calibration.study import Figures

Answered = Sequence[tuple[Item, Answer]]


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    n: int
    value: float
    outcomes: tuple[bool, ...] = ()
    """For each question, where every reader's figure is a share of the same ones."""


def rows(answered: Mapping[str, Answered]) -> Iterator[Row]:
    before, after = answered[sets.ORIGINAL], answered[sets.REVISED]
    edits = [*before, *after]
    yield accuracy("edits: each edition", edits)
    both = (is_right(*one) and is_right(*other) for one, other in zip(before, after, strict=True))
    yield _each("edits: both editions", both)
    sure = (not is_right(item, made) for item, made in edits if made.confidence >= 0.9)
    yield _share("edits: wrong at confidence 0.9 or more", sure)
    yield from _by("edits", edits, lambda item: sets.field(item, "kind"))
    yield from _by("kinds", answered[sets.KINDS], lambda item: sets.field(item, "kind"))
    yield accuracy("teacher's paper: covered", [p for p in answered[sets.TEACHER] if p[0].evidence])
    for name in (sets.GRADE_3, sets.JUNIOR):
        yield from _by(name, answered[name], lambda item: item.question.type)
    school = Figures.of([*answered[sets.GRADE_3], *answered[sets.JUNIOR]])
    yield Row("school files: calibration error", school.n, school.calibration_error)
    for name in (GOLD, RETRIEVED, STATEMENTS, sets.OFFICIAL):
        figures = Figures.of(answered[name])
        yield accuracy(name, answered[name])
        yield Row(f"{name}: calibration error", figures.n, figures.calibration_error)
    pictured = [p for p in answered[sets.OFFICIAL] if Flag.NEEDS_FIGURE in p[0].question.flags]
    yield accuracy("needing a figure", pictured)
    yield _share("needing a figure: mean confidence", (made.confidence for _, made in pictured))
    present = [(item, made) for item, made in answered[RETRIEVED] if item.evidence]
    gold = (holds_gold(_marked(made), item.evidence or ()) for item, made in present)
    yield _each("lesson present: the marked sentence is gold", gold)
    for name, group in (("lesson present", present), (sets.ABSENT, answered[sets.ABSENT])):
        yield _each(f"{name}: not covered", (Flag.NOT_COVERED in made.flags for _, made in group))
        yield _each(f"{name}: a sentence is marked", (bool(_marked(made)) for _, made in group))


def is_right(item: Item, answer: Answer) -> bool:
    return bool(item.grade(answer.answer))


def _marked(answer: Answer) -> str:
    return "".join(citation.support for citation in answer.evidence)


def _share(name: str, values: Iterable[float]) -> Row:
    listed = list(values)
    return Row(name, len(listed), fmean(listed) if listed else float("nan"))


def _each(name: str, outcomes: Iterable[bool]) -> Row:
    listed = tuple(outcomes)
    return replace(_share(name, listed), outcomes=listed)


def accuracy(name: str, answered: Answered) -> Row:
    return _each(name, (is_right(*pair) for pair in answered))


def _by(name: str, answered: Answered, kind: Callable[[Item], str]) -> Iterator[Row]:
    for one in sorted({kind(item) for item, _ in answered}):
        yield accuracy(f"{name}: {one}", [pair for pair in answered if kind(pair[0]) == one])

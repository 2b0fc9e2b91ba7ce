"""Every accuracy figure, cross-validated: python -m benchmarks.reading DATA [-o CALIBRATION]"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks import reading_sets as sets
from benchmarks.remembering import Remembering
from pipeline.answering.answerer import Answerer
from pipeline.cli.output import with_progress
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.sources import NoEvidence
from pipeline.models.loading import load_model
from pipeline.records import Answer, Flag, Item
from pipeline.selection.calibration import save_calibration
from pipeline.selection.decision import Method
from pipeline.selection.features import Group
from pipeline.training.calibration.question_sets import GOLD, RETRIEVED, STATEMENTS
from pipeline.training.calibration.study import Figures, Study, recall

Answered = Sequence[tuple[Item, Answer]]
Row = tuple[str, int, float]


def rows(answered: Mapping[str, Answered]) -> Iterator[Row]:
    before, after = answered[sets.ORIGINAL], answered[sets.REVISED]
    edits = [*before, *after]
    yield _accuracy("edits: each edition", edits)
    both = (_is_right(*one) and _is_right(*other) for one, other in zip(before, after, strict=True))
    yield _share("edits: both editions", both)
    sure = (not _is_right(item, made) for item, made in edits if made.confidence >= 0.9)
    yield _share("edits: wrong at confidence 0.9 or more", sure)
    yield from _by("edits", edits, lambda item: sets.field(item, "kind"))
    yield from _by("kinds", answered[sets.KINDS], lambda item: sets.field(item, "kind"))
    yield _accuracy(
        "teacher's paper: covered", [p for p in answered[sets.TEACHER] if p[0].evidence]
    )
    for name in (sets.GRADE_3, sets.JUNIOR):
        yield from _by(name, answered[name], lambda item: item.question.type)
    school = Figures.of([*answered[sets.GRADE_3], *answered[sets.JUNIOR]])
    yield "school files: calibration error", school.n, school.calibration_error
    for name in (GOLD, RETRIEVED, STATEMENTS, sets.OFFICIAL):
        figures = Figures.of(answered[name])
        yield name, figures.n, figures.accuracy
        yield f"{name}: calibration error", figures.n, figures.calibration_error
    pictured = [p for p in answered[sets.OFFICIAL] if Flag.NEEDS_FIGURE in p[0].question.flags]
    yield _accuracy("needing a figure", pictured)
    yield _share("needing a figure: mean confidence", (made.confidence for _, made in pictured))
    present = [(item, made) for item, made in answered[RETRIEVED] if item.evidence]
    gold = (holds_gold(_marked(made), item.evidence or ()) for item, made in present)
    yield _share("lesson present: the marked sentence is gold", gold)
    for name, group in (("lesson present", present), (sets.ABSENT, answered[sets.ABSENT])):
        yield _share(f"{name}: not covered", (Flag.NOT_COVERED in made.flags for _, made in group))
        yield _share(f"{name}: a sentence is marked", (bool(_marked(made)) for _, made in group))


def ablation(study: Study) -> Iterator[str]:
    yield "\n| Without | Edits | Kinds | School | GSE1 | LSE |\n|---|---|---|---|---|---|"
    columns = [(sets.ORIGINAL, sets.REVISED), (sets.KINDS,), (sets.GRADE_3, sets.JUNIOR)]
    for group in (Group.NETWORK, Group.OVERLAP, Group.COMPUTED, Group.PRECEDENTS):
        answered = study.cross_validate([group])
        figures = (
            Figures.of(pair for name in names for pair in answered[name]).accuracy
            for names in (*columns, (GOLD,), (RETRIEVED,))
        )
        yield f"| {group.name.lower()} | {' | '.join(f'{figure:.3f}' for figure in figures)} |"


def wikipedia(answered: Mapping[str, Answered]) -> Iterator[str]:
    """A question is not covered if, without Wikipedia, its answer says so."""
    yield "\n| Questions | n | Right without | Right with | Lost | Won |\n|---|---|---|---|---|---|"
    for name in sets.COMPARED:
        pairs = list(zip(answered[f"{name} without"], answered[f"{name} with"], strict=True))
        uncovered = [pair for pair in pairs if Flag.NOT_COVERED in pair[0][1].flags]
        for title, group in ((name, pairs), (f"{name}, not covered", uncovered)):
            right = Counter((_is_right(*one), _is_right(*other)) for one, other in group)
            both, lost, won = right[True, True], right[True, False], right[False, True]
            yield f"| {title} | {len(group)} | {both + lost} | {both + won} | {lost} | {won} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder of the data sets")
    add("--reader", choices=("bert", "genmc", "lexical"), default="bert")
    add("--model", help="a trained reader (default: the shipped one)")
    add("--indexes", type=Path, default=Path("indexes"), help="where indexes and scores are kept")
    add("--ablate", action="store_true", help="also leave out each group of features in turn")
    add("--wikipedia", action="store_true", help="also compare no Wikipedia with all of it")
    add("-o", "--output", type=Path, help="store the calibration fitted on all the questions")
    arguments = parser.parse_args()
    model = load_model(arguments.reader, arguments.model)
    with ExitStack() as stack:
        questions = sets.question_sets(arguments.data, arguments.indexes, stack)
        if arguments.wikipedia:
            questions += [*sets.wikipedia_sets(questions, arguments.data, arguments.indexes, stack)]
        reader = stack.enter_context(Remembering.kept_in(arguments.indexes, model.reader))
        answerer = Answerer(replace(model, reader=reader), NoEvidence())
        study = Study(answerer, questions, with_progress)
    if arguments.output:
        save_calibration(arguments.output, study.fit())
    alone = [
        _accuracy(f"{name} by jjs", [(i, answerer.decide(r, Method.JJS)) for i, r in readings])
        for name, readings in study.readings.items()
        if name in (GOLD, RETRIEVED)
    ]
    answered = study.cross_validate()
    print("| Figure | n | Value |\n|---|---|---|")
    for name, count, value in (*rows(answered), *alone):
        print(f"| {name} | {count} | {value:.3f} |")
    print(f"Gold evidence in the top 3 passages: {recall(study.readings[RETRIEVED], 3):.3f}")
    for line in wikipedia(answered) if arguments.wikipedia else ():
        print(line)
    for line in ablation(study) if arguments.ablate else ():
        print(line, flush=True)


def _is_right(item: Item, answer: Answer) -> bool:
    return bool(item.grade(answer.answer))


def _marked(answer: Answer) -> str:
    return "".join(citation.support for citation in answer.evidence)


def _share(name: str, values: Iterable[float]) -> Row:
    listed = list(values)
    return name, len(listed), fmean(listed) if listed else float("nan")


def _accuracy(name: str, answered: Answered) -> Row:
    return _share(name, (_is_right(*pair) for pair in answered))


def _by(name: str, answered: Answered, kind: Callable[[Item], str]) -> Iterator[Row]:
    for one in sorted({kind(item) for item, _ in answered}):
        yield _accuracy(f"{name}: {one}", [pair for pair in answered if kind(pair[0]) == one])


if __name__ == "__main__":
    main()

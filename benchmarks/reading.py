"""Every accuracy figure, cross-validated: python -m benchmarks.reading DATA [-o CALIBRATION]"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from benchmarks import reading_sets as sets
from benchmarks.reading_figures import Answered, Row, accuracy, is_right, rows
from benchmarks.remembering import Remembering
from pipeline.answering.answerer import Answerer
from pipeline.answering.model import Model
from pipeline.cli.output import with_progress
from pipeline.evaluation.statistics import paired_test
from pipeline.evidence.sources import NoEvidence
from pipeline.models.loading import load_model
from pipeline.records import Flag
from pipeline.selection.calibration import save_calibration
from pipeline.selection.decision import Method
from pipeline.selection.features import Group
from pipeline.training.calibration.question_sets import GOLD, RETRIEVED, QuestionSet
from pipeline.training.calibration.study import Figures, Study, recall


def measure(
    model: Model, questions: Sequence[QuestionSet], folder: Path
) -> tuple[Study, Mapping[str, Answered], list[Row]]:
    with Remembering.kept_in(folder, model.reader) as reader:
        answerer = Answerer(replace(model, reader=reader), NoEvidence())
        study = Study(answerer, questions, with_progress)
    by_jjs = [
        accuracy(f"{name} by jjs", [(i, answerer.decide(r, Method.JJS)) for i, r in readings])
        for name, readings in study.readings.items()
        if name in (GOLD, RETRIEVED)
    ]
    answered = study.cross_validate()
    return study, answered, [*rows(answered), *by_jjs]


def alone(table: Sequence[Row]) -> Iterator[str]:
    yield "| Figure | n | Value |\n|---|---|---|"
    yield from (f"| {row.name} | {row.n} | {row.value:.3f} |" for row in table)


def beside(table: Sequence[Row], others: Sequence[Row]) -> Iterator[str]:
    yield "| Figure | n | Value | Other | Only here; only there | p |\n|---|---|---|---|---|---|"
    for row, other in zip(table, others, strict=True):
        paired = " | "
        if row.outcomes:
            test = paired_test(row.outcomes, other.outcomes)
            paired = f"{test.only_first}; {test.only_second} | {test.p_value:.2f}"
        yield f"| {row.name} | {row.n} | {row.value:.3f} | {other.value:.3f} | {paired} |"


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
            right = Counter((is_right(*one), is_right(*other)) for one, other in group)
            both, lost, won = right[True, True], right[True, False], right[False, True]
            yield f"| {title} | {len(group)} | {both + lost} | {both + won} | {lost} | {won} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder of the data sets")
    add("--reader", choices=("bert", "genmc", "lexical"), default="bert")
    add("--model", help="a trained reader (default: the shipped one)")
    add("--runtime", choices=("auto", "torch"), default="auto")
    add("--against", metavar="MODEL", help="compare with this reader in fp32, by paired tests")
    add("--indexes", type=Path, default=Path("indexes"), help="where indexes and scores are kept")
    add("--ablate", action="store_true", help="also leave out each group of features in turn")
    add("--wikipedia", action="store_true", help="also compare no Wikipedia with all of it")
    add("-o", "--output", type=Path, help="store the calibration fitted on all the questions")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        usual = questions = sets.question_sets(arguments.data, arguments.indexes, stack)
        if arguments.wikipedia:
            questions = [
                *usual,
                *sets.wikipedia_sets(usual, arguments.data, arguments.indexes, stack),
            ]
        model = load_model(arguments.reader, arguments.model, arguments.runtime)
        study, answered, table = measure(model, questions, arguments.indexes)
        others = None
        if arguments.against:
            other = load_model("bert", arguments.against, runtime="torch")
            *_, others = measure(other, usual, arguments.indexes)
    if arguments.output:
        save_calibration(arguments.output, study.fit())
    print(*(beside(table, others) if others else alone(table)), sep="\n")
    print(f"Gold evidence in the top 3 passages: {recall(study.readings[RETRIEVED], 3):.3f}")
    for line in wikipedia(answered) if arguments.wikipedia else ():
        print(line)
    for line in ablation(study) if arguments.ablate else ():
        print(line, flush=True)


if __name__ == "__main__":
    main()

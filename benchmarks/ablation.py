"""What each part earns on SSQA dev, cross-validated: python -m benchmarks.ablation DATA"""

from __future__ import annotations

import argparse
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from benchmarks.remembering import Remembering
from pipeline.answering.answerer import Answerer, Settings
from pipeline.evidence.ranking import FEATURES
from pipeline.evidence.sources import NoEvidence
from pipeline.exams import read_exam
from pipeline.index.opened import Index
from pipeline.models.loading import load_model
from pipeline.planning.plan import Switches
from pipeline.records import Source
from pipeline.training.calibration.cases import Observation
from pipeline.training.calibration.study import FOLDS, GOLD, RETRIEVED, Figures, Study, recall


def report(
    name: str,
    study: Study,
    gold: list[Observation],
    retrieved: list[Observation],
    without: Collection[str] = (),
) -> None:
    by_fold = [study.fit(gold + retrieved, fold, without) for fold in range(FOLDS)]
    gse1, lse = (Figures.of(study.outcomes(group, by_fold)) for group in (gold, retrieved))
    figures = (gse1.accuracy, lse.accuracy, recall(retrieved, 3))
    print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ssqa/dev.jsonl")
    parser.add_argument("--index", type=Path, default=Path("indexes/ssqa"))
    arguments = parser.parse_args()
    items, model = read_exam(arguments.data / "ssqa" / "dev.jsonl").items, load_model()
    reader = Remembering(model.reader, workers=model.reader.workers)
    whole = Answerer(reader, NoEvidence(), model.calibration)
    changed = {
        "the negation rule": replace(whole, settings=Settings(switches=Switches(negation=False))),
        "the all-of-the-above rule": replace(
            whole, settings=Settings(switches=Switches(all_of_the_above=False))
        ),
    }

    names = {*model.calibration.choice, *model.calibration.all_of_the_above}
    network = {name for name in names if "choice" in name or "entailment" in name}
    precedents = {name for name in names if name.startswith("precedent")}
    overlap = names - network - precedents - {"bias"}

    print("| Without | GSE1 | LSE | Gold in top 3 |\n|---|---|---|---|")
    with Index(arguments.index) as index:
        study = Study(whole, index, items)
        gold, retrieved = study.observe(GOLD), study.observe(RETRIEVED)
        report("(nothing)", study, gold, retrieved)
        report("the network", study, gold, retrieved, network)
        report("word overlap", study, gold, retrieved, overlap)
        report("the precedents", study, gold, retrieved, precedents)
        report("Wikipedia", study, gold, study.observe(RETRIEVED, [Source.TEXTBOOK]))
        plain = Study(whole, index, items, ranking_without=set(FEATURES) - {"bm25", "bias"})
        report("reranking", plain, gold, plain.observe(RETRIEVED))
        for name, answerer in changed.items():
            other = Study(answerer, index, items)
            report(name, other, other.observe(GOLD), other.observe(RETRIEVED))


if __name__ == "__main__":
    main()

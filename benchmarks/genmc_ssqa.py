"""A Chinese GenMC on SSQA dev: its clues, and its answers alone and as an enhancer."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from benchmarks.genmc_clues import by_priors, print_clues, print_examples
from benchmarks.genmc_figures import accuracy, against, sample
from benchmarks.remembering import Remembering, RememberingGenMC
from pipeline.answering.answerer import Answerer, Reading
from pipeline.answering.model import Model
from pipeline.cli.output import with_progress
from pipeline.evidence.sources import EvidenceSource, NoEvidence, RetrievedEvidence
from pipeline.index.opened import Index
from pipeline.models.loading import load_model
from pipeline.readers.base import Result, Scores
from pipeline.readers.genmc.enhancer import joined
from pipeline.records import LETTERS, Answer, Item
from pipeline.selection.calibration import save_calibration
from pipeline.selection.decision import Method
from pipeline.training.calibration.question_sets import GOLD, RETRIEVED, usual_sets
from pipeline.training.calibration.study import FOLDS, Figures, Study, folds_of
from pipeline.words import verbatim

_SHARES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_CLOSED = "no evidence"

Readings = list[tuple[Item, Reading]]


def ssqa(options: argparse.Namespace) -> None:
    items = sample(options.data / "ssqa" / "dev.jsonl", options.test)
    default, genmc = load_model(), load_model("genmc", options.model)
    with (
        Index(options.index) as index,
        RememberingGenMC.kept_in(options.output, genmc.reader) as writer,
        Remembering.kept_in(options.output, default.reader) as reader,
    ):
        genmc = replace(genmc, reader=writer, clue_writer=writer)
        alone = Answerer(genmc, NoEvidence())
        study = Study(alone, usual_sets(items, index), with_progress)
        readings = {name: study.readings[name] for name in (GOLD, RETRIEVED)}
        readings[_CLOSED] = read(alone, items)
        clues = {name: [(i, r.plan.clue) for i, r in own] for name, own in readings.items()}
        retrieved = RetrievedEvidence(index, default.rarity, default.calibration.ranking)
        if options.ablate:
            clues["by the priors alone"] = list(by_priors(options.model, retrieved, items))
        print_clues(clues)
        print_examples(clues[RETRIEVED][:10], clues[_CLOSED][:10])
        print_alone(alone, study, readings)
        if options.ablate:
            print_without_clues(alone, readings)
        default = replace(default, reader=reader)
        share = print_enhancer(default, writer, retrieved, items)
    if options.save:
        save_calibration(options.save, study.fit(), share)


def read(answerer: Answerer, items: Sequence[Item]) -> Readings:
    readings = answerer.read(item.question for item in items)
    shown = with_progress(items, verbatim(answerer.model.reader.fingerprint))
    return list(zip(shown, readings, strict=True))


def print_alone(answerer: Answerer, study: Study, readings: dict[str, Readings]) -> None:
    print("\n| GenMC alone | By jjs | Default method | Calibration error |\n|---|---|---|---|")
    blended = study.cross_validate()
    for setting, own in readings.items():
        cells = [accuracy(by_jjs(answerer, own)), "", ""]
        if answered := blended.get(setting):
            cells[1:] = accuracy(graded(answered)), f"{Figures.of(answered).calibration_error:.3f}"
        print(f"| {setting} | {' | '.join(cells)} |", flush=True)


def print_without_clues(answerer: Answerer, readings: dict[str, Readings]) -> None:
    print("\n| By jjs | With its clue taken away | The clue's gain |\n|---|---|---|")
    for setting in (RETRIEVED, _CLOSED):
        own = readings[setting]
        prompts = [replace(one.prompt, plan=replace(one.plan, clue="")) for _, one in own]
        scores = (answerer.model.reader.score([prompt])[0] for prompt in prompts)
        without = by_jjs(answerer, rescored(own, scores))
        print(f"| {setting} | {accuracy(without)} | {against(by_jjs(answerer, own), without)} |")


def print_enhancer(
    default: Model, genmc: RememberingGenMC, retrieved: EvidenceSource, items: Sequence[Item]
) -> float:
    """Each question is answered with the share that the other folds give. Returns that of all."""
    folds = list(folds_of(items).values())
    plain, enhanced = both_ways(default, genmc, retrieved, items)

    def fitted(held_out: int) -> float:
        def loss(share: float) -> float:
            seen = zip(enhanced[share], folds, strict=True)
            return sum(surprise(*answered) for answered, fold in seen if fold != held_out)

        return min(_SHARES, key=loss)

    *shares, share = map(fitted, range(FOLDS + 1))
    print(f"\nThe share is {share}; in the folds, {shares}.")
    print("| Questions | n | Default | `--clues` | Difference |\n|---|---|---|---|---|")
    closed_plain, closed_enhanced = both_ways(default, genmc, NoEvidence(), items)
    for name, before, after, chosen in (
        ("All", plain, enhanced, lambda item: True),
        ("With gold evidence", plain, enhanced, lambda item: item.evidence),
        ("Without gold evidence", plain, enhanced, lambda item: not item.evidence),
        ("All, read with no evidence", closed_plain, closed_enhanced, lambda item: True),
    ):
        places = [at for at, item in enumerate(items) if chosen(item)]
        baseline = graded(before[at] for at in places)
        right = graded(after[shares[folds[at]]][at] for at in places)
        cells = name, str(len(places)), accuracy(baseline), accuracy(right)
        print(f"| {' | '.join(cells)} | {against(right, baseline)} |")
    return share


def both_ways(
    default: Model, genmc: RememberingGenMC, source: EvidenceSource, items: Sequence[Item]
) -> tuple[list[tuple[Item, Answer]], dict[float, list[tuple[Item, Answer]]]]:
    """The default's answers; and for each share, those with clues."""
    answerer = Answerer(default, source)
    clued = read(Answerer(replace(default, clue_writer=genmc), source), items)
    both = [(one.scores, genmc.score([one.prompt])[0]) for _, one in clued]

    def decided(readings: Readings) -> list[tuple[Item, Answer]]:
        return [(item, answerer.decide(reading)) for item, reading in readings]

    return decided(read(answerer, items)), {
        share: decided(rescored(clued, (joined(*pair, share) for pair in both)))
        for share in _SHARES
    }


def rescored(readings: Readings, results: Iterable[Result]) -> Readings:
    changed = []
    for (item, reading), scores in zip(readings, results, strict=True):
        assert reading.signs and isinstance(scores, Scores)
        signs = replace(reading.signs, scores=scores)
        changed.append((item, replace(reading, scores=scores, signs=signs)))
    return changed


def by_jjs(answerer: Answerer, readings: Readings) -> list[bool]:
    return graded((item, answerer.decide(reading, Method.JJS)) for item, reading in readings)


def graded(answered: Iterable[tuple[Item, Answer]]) -> list[bool]:
    return [bool(item.grade(answer.answer)) for item, answer in answered]


def surprise(item: Item, answer: Answer) -> float:
    keyed = zip(LETTERS, answer.scores, strict=False)
    return -math.log(max(sum(chance for letter, chance in keyed if item.grade(letter)), 1e-6))

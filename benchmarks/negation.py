"""Precision, recall and F1 of negation detection: python -m benchmarks.negation DATA."""

from __future__ import annotations

import argparse
import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pipeline.planning.negation import is_negated
from pipeline.text.folding import fold

LABELS = Path(__file__).parent.parent / "annotations" / "negation-labels.jsonl"
# Lee et al. match these anywhere in the stem. Folding gives them the Simplified stems too.
PAPER_WORDS = ("不会", "不能", "不得", "不是", "不应该", "不可能", "不需", "不必", "不用", "没有")


@dataclass(frozen=True, slots=True)
class LabelledStem:
    stem: str
    negated: bool
    part: str


def has_paper_word(stem: str) -> bool:
    folded = fold(stem)
    return any(word in folded for word in PAPER_WORDS)


@cache
def read_stems(path: Path) -> dict[str, str]:
    """A file's stems by id, or by row (from 0, under the header) where it has no ids."""
    if path.suffix == ".jsonl":
        with path.open(encoding="utf-8") as lines:
            return {record["id"]: record["question"] for record in map(json.loads, lines)}
    if path.suffix == ".parquet":
        from pyarrow import parquet

        stems = parquet.read_table(path).column("question").to_pylist()
    else:
        with path.open(encoding="utf-8", newline="") as lines:
            stems = [
                row.get("Question") or re.split(r"\(A\)", row["content.Q"])[0]
                for row in csv.DictReader(lines)
            ]
    return {str(row): stem for row, stem in enumerate(stems)}


def read_labelled(data: Path) -> Iterator[LabelledStem]:
    for label in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        stem = read_stems(data / label["file"])[label["id"]]
        # The rules were written from the exams, and never changed for the reading sets.
        part = "reading sets" if label["file"].startswith("reading/") else "exams"
        yield LabelledStem(stem, label["negated"], part)


def score(detect: Callable[[str], bool], stems: Sequence[LabelledStem]) -> tuple[float, ...]:
    """Precision, recall and F1, with negated as the positive class."""
    found = [stem for stem in stems if detect(stem.stem)]
    right = sum(stem.negated for stem in found)
    wanted = sum(stem.negated for stem in stems)
    return right / max(len(found), 1), right / wanted, 2 * right / (len(found) + wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    try:
        labelled = list(read_labelled(parser.parse_args().data))
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing; give the folder of the question files.")
    print("| Part | Stems | Negated | Detector | Precision | Recall | F1 |")
    print("|---|---|---|---|---|---|---|")
    for part in ("exams", "reading sets"):
        stems = [stem for stem in labelled if stem.part == part]
        counts = f"{part} | {len(stems)} | {sum(stem.negated for stem in stems)}"
        for name, detect in (("asking clause", is_negated), ("paper's words", has_paper_word)):
            figures = " | ".join(f"{figure:.3f}" for figure in score(detect, stems))
            print(f"| {counts} | {name} | {figures} |")


if __name__ == "__main__":
    main()

"""Fit the ranker of a blank's spans, and write it over the shipped one."""

from __future__ import annotations

import argparse
import json
import random
from pathlib import Path

from pipeline.evidence.blanks.filling import RANKER_FILE
from pipeline.training.blanks.cases import GRADES, read_blanks, read_terms
from pipeline.training.blanks.fitting import fit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    parser.add_argument("--annotations", type=Path, default=Path("annotations/training"))
    arguments = parser.parse_args()
    try:
        blanks = read_blanks(arguments.data, arguments.annotations, random.Random(0))
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing.")
    terms = read_terms(arguments.annotations)
    weights = fit(blanks, terms)
    grades = range(1, len(GRADES) + 1)
    listed = [" ".join(sorted(term for term in terms if terms[term] == grade)) for grade in grades]
    stored = json.dumps({"terms": listed, "weights": weights}, ensure_ascii=False, indent=0)
    RANKER_FILE.write_text(stored + "\n", encoding="utf-8")
    print(f"{len(weights):,} weights and {len(terms):,} terms, from {len(blanks):,} blanks")


if __name__ == "__main__":
    main()

"""Make the precedents: python -m pipeline.training.precedents QUESTIONS... [-o FILE]"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from pipeline.exams import read_exam
from pipeline.files import replacing
from pipeline.planning.plan import Form, make_plan
from pipeline.records import Item
from pipeline.selection.associations import term_codes
from pipeline.selection.precedents import (
    FAILED,
    HELD,
    LINKS,
    SAID,
    SHIPPED_PRECEDENTS,
    squared_rarity,
)
from pipeline.text.folding import sentences
from pipeline.text.overlap import terms_of
from pipeline.training.associations import fit_associations
from pipeline.training.reader.examples import has_one_choice


def write_precedents(items: Sequence[Item], file: Path, others: Sequence[Item] = ()) -> None:
    """The items need keys. Their texts are kept as sets of terms; `others` leave only weights."""
    numbers: dict[tuple[int, ...], int] = {}
    pairs: dict[str, list[list[int]]] = {name: [] for name in LINKS}
    for name, *texts in sorted({link for item in items for link in _links(item)}):
        if all(coded := [tuple(term_codes(terms_of(text))) for text in texts]):
            pairs[name].append([numbers.setdefault(codes, len(numbers)) for codes in coded])
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for codes, number in numbers.items():
        for code in codes:
            holders[code].append(number)
    terms = sorted(holders)
    counts = np.array([len(holders[code]) for code in terms], np.int32)
    held = np.array([number for code in terms for number in holders[code]], np.int32)
    lengths = np.bincount(held, np.repeat(squared_rarity(len(numbers), counts), counts))
    weights = fit_associations([*items, *others])
    step = np.abs(weights).max() / 127
    arrays = {
        "associations": np.rint(weights / step).astype(np.int8),
        "step": step,
        "lengths": lengths.astype(np.float32),
        "codes": np.array(terms, np.uint32),
        "counts": counts,
        "holders": held,
    } | {name: np.array(linked, np.int32).reshape(-1, 2) for name, linked in pairs.items()}
    with replacing(file) as scratch:
        np.savez_compressed(scratch, allow_pickle=False, **arrays)


def _links(item: Item) -> Iterator[tuple[str, str, str]]:
    assert item.key is not None
    plan = make_plan(item.question)
    holding = plan.holding(item.key.accepted[0])
    facts = [sentence for passage in item.evidence or () for sentence in sentences(passage)]
    if plan.form is Form.STATEMENT:
        if holding:
            facts.append(plan.candidates[0])
        yield HELD if holding else FAILED, plan.candidates[0], plan.candidates[0]
    else:
        for place in plan.ordinary:
            yield HELD if place in holding else FAILED, plan.stem, plan.candidates[place]
    yield from ((SAID, fact, fact) for fact in facts)


def _keyed(files: Sequence[Path]) -> list[Item]:
    return [item for file in files for item in read_exam(file).items if has_one_choice(item)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument(
        "--others", type=Path, nargs="+", default=[], help="more, to learn from and not to keep"
    )
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED_PRECEDENTS)
    given = parser.parse_args()
    write_precedents(_keyed(given.questions), given.output, _keyed(given.others))


if __name__ == "__main__":
    main()

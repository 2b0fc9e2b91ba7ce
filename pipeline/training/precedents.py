"""Make the precedents: python -m pipeline.training.precedents OUT QUESTIONS..."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from pipeline.exams import read_exam
from pipeline.files import replacing
from pipeline.planning.plan import Form, make_plan
from pipeline.records import Item
from pipeline.selection.precedents import FAILED, HELD, LINKS, SAID, term_codes
from pipeline.text.folding import sentences


def write_precedents(items: Iterable[Item], file: Path) -> None:
    """The items need keys. Their texts are kept only as the terms that they hold."""
    numbers: dict[tuple[int, ...], int] = {}
    pairs: dict[str, list[list[int]]] = {name: [] for name in LINKS}
    for name, *texts in sorted({link for item in items for link in _links(item)}):
        if all(coded := [tuple(term_codes(text)) for text in texts]):
            pairs[name].append([numbers.setdefault(codes, len(numbers)) for codes in coded])
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for codes, number in numbers.items():
        for code in codes:
            holders[code].append(number)
    terms = sorted(holders)
    arrays = {
        "codes": np.array(terms, np.uint32),
        "counts": np.array([len(holders[code]) for code in terms], np.int32),
        "holders": np.array([number for code in terms for number in holders[code]], np.int32),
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


if __name__ == "__main__":
    exams = (read_exam(Path(name)) for name in sys.argv[2:])
    write_precedents((item for exam in exams for item in exam.items), Path(sys.argv[1]))

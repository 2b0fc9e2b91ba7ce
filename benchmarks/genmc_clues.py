"""How often GenMC's clues give the key, and how often they are malformed."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.genmc_figures import accuracy
from pipeline.answering.clues import found_by_stem
from pipeline.evidence.sources import EvidenceSource
from pipeline.planning.plan import make_plan
from pipeline.readers.genmc.answers import Answers
from pipeline.readers.genmc.folder import SHIPPED, open_trained
from pipeline.readers.genmc.terms import asked, propose
from pipeline.records import LETTERS, Item
from pipeline.text.folding import bare

Clues = Sequence[tuple[Item, str]]

_STUTTER = re.compile(r"(.+)\1")


def print_clues(settings: Mapping[str, Clues]) -> None:
    print("| Setting | n | Holds the key, or lies in it | Is the key | Empty | Stutters | ", end="")
    print("Empty, or has a character twice |\n|---|---|---|---|---|---|---|")
    for setting, clues in settings.items():
        pairs = [(bare(clue), bare(_key_of(item))) for item, clue in clues]
        columns = (
            [min(len(clue), len(key)) >= 2 and (key in clue or clue in key) for clue, key in pairs],
            [clue == key for clue, key in pairs],
            [not clue for clue, _ in pairs],
            [bool(_STUTTER.search(clue)) for clue, _ in pairs],
            [not clue or len(set(clue)) < len(clue) for clue, _ in pairs],
        )
        print(f"| {setting} | {len(pairs)} | {' | '.join(map(accuracy, columns))} |")


def print_examples(retrieved: Clues, closed: Clues) -> None:
    print("\n| Id | Question | Key | Clue | With no evidence |\n|---|---|---|---|---|")
    for (item, clue), (_, from_memory) in zip(retrieved, closed, strict=True):
        cells = item.question.id, item.question.stem, _key_of(item), clue, from_memory
        print(f"| {' | '.join(cells)} |")


def by_priors(model: str | None, source: EvidenceSource, items: Sequence[Item]) -> Clues:
    """The clues that the spans' chances and the votes would give, with no network."""
    trained = open_trained(Path(model) if model else SHIPPED)
    answers, clues = Answers(trained.pairs()), []
    for item in items:
        plan = make_plan(item.question)
        stem, found = asked(plan), found_by_stem(plan, source) if plan.topic else []
        terms = propose(stem, found, answers.votes(stem), trained.design.clue_tokens)
        clues.append((item, max(terms, key=lambda term: sum(term.priors)).text if terms else ""))
    return clues


def _key_of(item: Item) -> str:
    keyed = zip(LETTERS, item.question.options, strict=False)
    return "、".join(option for letter, option in keyed if item.grade(letter))

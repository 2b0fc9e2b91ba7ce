"""The cost and recall of duplicate detection: python -m benchmarks.duplicates DATA"""

from __future__ import annotations

import argparse
import random
import resource
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.checking.duplicates import repeated_options, repeated_questions
from pipeline.exams import read_exam
from pipeline.records import LETTERS, Item, Key, Question, QuestionType

_REAL = ("ssqa/train", "school/junior-train", "school/senior-train", "reading/fgc")
_TWINS = 1000
_SHORTEST_STEM = 12


def bank_of(real: Sequence[Item], size: int, chance: random.Random) -> Iterator[Item]:
    """The real questions, then statements spliced from their stems.

    Statements are the hard case: they share one of two keys, so every pair could be alike.
    """
    yield from real[:size]
    for _ in range(size - len(real)):
        one, other = (chance.choice(real).question.stem for _ in range(2))
        text = one[: len(one) // 2][:30] + other[len(other) // 2 :][-30:]
        yield Item(Question("", text, type=QuestionType.TRUE_FALSE), Key((chance.choice("TF"),)))


def twin_of(item: Item, chance: random.Random) -> Item:
    """With a word put in, one character left out, and the options in another order."""
    assert item.key
    question, key = item.question, item.key.accepted[0]
    cut = chance.choice([at for at, c in enumerate(question.stem) if not c.isdigit()])
    order = chance.sample(range(len(question.options)), len(question.options))
    if order:
        key = "".join(sorted(LETTERS[order.index(LETTERS.index(letter))] for letter in key))
    stem = f"請問{question.stem[:cut]}{question.stem[cut + 1 :]}"
    options = tuple(question.options[at] for at in order)
    return Item(replace(question, stem=stem, options=options), Key((key,)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("--questions", type=int, default=50_000)
    arguments = parser.parse_args()
    chance = random.Random(0)
    read = (read_exam(arguments.data / f"{name}.jsonl").items for name in _REAL)
    real = [item for items in read for item in items if item.key and item.key.accepted]
    bank = list(bank_of(real, arguments.questions - _TWINS, chance))
    long = [item for item in bank if len(item.question.stem) >= _SHORTEST_STEM]
    bank += (twin_of(item, chance) for item in chance.sample(long, _TWINS))

    started = time.process_time()
    found = repeated_questions(bank)
    options = sum(any(repeated_options(item.question)) for item in bank)
    seconds = time.process_time() - started
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6
    twins = sum(at in found for at in range(len(bank) - _TWINS, len(bank)))
    print(f"{len(bank)} questions, {min(len(real), len(bank) - _TWINS)} of them real")
    print(f"{seconds:.1f} CPU seconds; the process peaked at {peak:.0f} MB")
    print(f"{twins} of {_TWINS} planted twins found; {options} questions repeat an option")


if __name__ == "__main__":
    main()

"""Make the overlap weights: python -m pipeline.training.gram_counts LESSONS QUESTIONS..."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from pathlib import Path

from pipeline.corpus.textbooks.reading import read_textbook
from pipeline.exams import read_exam
from pipeline.files import write_text
from pipeline.text.overlap import SHIPPED_COUNTS, terms_of

_LEAST_COUNT = 5


def write_counts(lessons: Path, exams: list[Path], output: Path) -> None:
    texts = [passage.text for passage in read_textbook(lessons).passages]
    # A sample of stems makes 什麼 and 哪一項 common, as they are in no textbook.
    texts += [item.question.stem for exam in exams for item in read_exam(exam).items[::4]]
    counts = Counter(term for text in texts for term in terms_of(text))
    common = {term: count for term, count in sorted(counts.items()) if count >= _LEAST_COUNT}
    table = {"texts": len(texts), "counts": common}
    write_text(output, json.dumps(table, ensure_ascii=False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path)
    parser.add_argument("exams", type=Path, nargs="*")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED_COUNTS)
    write_counts(**vars(parser.parse_args()))

"""Make the overlap weights: python -m pipeline.training.gram_counts OUT LESSONS QUESTIONS..."""

from __future__ import annotations

import json
import sys
from collections import Counter
from pathlib import Path

from pipeline.corpus.textbooks.reading import read_textbook
from pipeline.exams import read_exam
from pipeline.files import write_text
from pipeline.text.overlap import terms_of

_LEAST_COUNT = 5


def main(output: Path, lessons: Path, *exams: Path) -> None:
    texts = [passage.text for passage in read_textbook(lessons).passages]
    # A sample of stems makes 什麼 and 哪一項 common, as they are in no textbook.
    texts += [item.question.stem for exam in exams for item in read_exam(exam).items[::4]]
    counts = Counter(term for text in texts for term in terms_of(text))
    common = {term: count for term, count in sorted(counts.items()) if count >= _LEAST_COUNT}
    table = {"texts": len(texts), "counts": common}
    write_text(output, json.dumps(table, ensure_ascii=False))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

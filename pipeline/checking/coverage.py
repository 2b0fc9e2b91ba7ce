"""Which lessons and paragraphs a bank tests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pipeline.checking.records import Checked, LessonCoverage
from pipeline.index.lessons import Book
from pipeline.records import Passage, Source


def coverage(book: Book, checked: Iterable[Checked]) -> Iterator[LessonCoverage]:
    """For each lesson of `book`, in its order."""
    questions: defaultdict[str, dict[str, None]] = defaultdict(dict)
    tested: defaultdict[str, set[Passage]] = defaultdict(set)
    for one in checked:
        for passage in (sentence.passage for sentence in one.explanation):
            if passage.source is Source.TEXTBOOK:
                questions[passage.document][one.item.question.id] = None
                tested[passage.document].add(passage)
    for lesson, paragraphs in book.items():
        untested = tuple(one for one in paragraphs if one not in tested[lesson])
        yield LessonCoverage(
            lesson, paragraphs[0].title, tuple(questions[lesson]), len(tested[lesson]), untested
        )

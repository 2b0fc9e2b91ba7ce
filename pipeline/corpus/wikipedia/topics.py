"""What to look up in Wikipedia for a lesson or a question."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import rjieba

from pipeline.records import Passage, Question
from pipeline.text.folding import HAN, fold

_PER_LESSON = 10
_PER_STEM = 3
_NAME_TAGS = ("nr", "ns", "nt", "nz")  # jieba's people, places, bodies and other names
_TOPIC = re.compile(f"[{HAN}]{{2,10}}")
_QUOTED = re.compile(f"[「《〈“]({_TOPIC.pattern})[」》〉”]")


def lesson_topics(passages: Iterable[Passage]) -> Iterator[str]:
    """The names and terms that each lesson uses most."""
    lessons: dict[str, list[str]] = {}
    for passage in passages:
        lessons.setdefault(passage.document, [passage.title]).append(passage.text)
    for texts in lessons.values():
        yield from _commonest("。".join(texts), _PER_LESSON)


def question_topics(question: Question) -> Iterator[str]:
    """The names in the question, and each option that is a name or a term."""
    yield from _commonest(f"{question.stem}。{question.passage}", _PER_STEM)
    for option in map(fold, question.options):
        if _TOPIC.fullmatch(option) and all(tag[0] in "njb" for _, tag in rjieba.tag(option)):
            yield option


def _commonest(text: str, limit: int) -> list[str]:
    # Only plain Han words are sent, so nothing in a lesson can act as search syntax.
    folded = fold(text)
    words = [
        word
        for word, tag in rjieba.tag(folded)
        if _TOPIC.fullmatch(word) and (tag.startswith(_NAME_TAGS) or (tag == "n" and len(word) > 2))
    ]
    counts = Counter(_QUOTED.findall(folded) + words)
    return sorted(counts, key=lambda word: -counts[word] * len(word))[:limit]

"""The paragraphs to show around each cited one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from pipeline.records import Answer, Item, Passage, Source

Lessons = Mapping[Passage, Sequence[Passage]]
"""For a cited passage, the paragraphs of its lesson to show around it, itself included."""

_PARAGRAPHS_EACH_SIDE = 8


def lessons_around(
    answered: Sequence[tuple[Item, Answer]], lesson_of: Callable[[Passage], Sequence[Passage]]
) -> Lessons:
    cited = {citation.passage for _, answer in answered for citation in answer.evidence}
    return {
        passage: [
            paragraph
            for paragraph in lesson_of(passage)
            if abs(paragraph.number - passage.number) <= _PARAGRAPHS_EACH_SIDE
        ]
        for passage in cited
        if passage.source is Source.TEXTBOOK
    }

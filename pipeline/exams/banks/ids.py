"""The ids of a bank's questions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pipeline.exams.content import Paper
from pipeline.exams.draft import Draft
from pipeline.sequences import spooled
from pipeline.words import Words


def identified(drafts: Iterable[Draft]) -> Paper:
    """A question without an id gets its position, and a repeated id gets a suffix."""
    seen: Counter[str] = Counter()
    paper = Paper(spooled(_named(drafts, seen)))
    if repeated := len(paper.drafts) - len(seen):
        paper.notes.append(
            Words(
                f"{repeated} ids were already in use and got a suffix such as ~2",
                f"有 {repeated} 個題號重複，已在後面加上 ~2 之類的記號",
            )
        )
    return paper


def _named(drafts: Iterable[Draft], seen: Counter[str]) -> Iterator[Draft]:
    position = 0
    for draft in drafts:
        position += draft.part in (None, 1)
        whole = draft.id or str(position)
        name = f"{whole}.{draft.part}" if draft.part else whole
        seen[name] += 1
        unique = name + f"~{seen[name]}" * (seen[name] > 1)
        yield replace(draft, id=unique, number=number_in(whole))


def number_in(name: str) -> int | None:
    return int(name) if name.isdecimal() and len(name) < 9 else None

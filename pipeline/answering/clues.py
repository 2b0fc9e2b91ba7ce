"""A guess at the answer, made once for a question, before the search and without the options."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from pipeline.answering.prompting import with_own_passage
from pipeline.evidence.sources import EvidenceSource
from pipeline.planning.plan import Plan, make_plan
from pipeline.records import Evidence, QuestionType


class ClueWriter(Protocol):
    def clue(self, plan: Plan, look_up: Callable[[], Sequence[Evidence]]) -> str:
        """A writer that takes its words from passages calls `look_up` for them."""


def with_clue(writer: ClueWriter | None, plan: Plan, source: EvidenceSource) -> Plan:
    """A statement, a blank or a stem that names no subject asks nothing to guess at."""
    if writer is None or not plan.topic:
        return plan
    return replace(plan, clue=writer.clue(plan, lambda: found_by_stem(plan, source)))


def found_by_stem(plan: Plan, source: EvidenceSource) -> list[Evidence]:
    """The usual search has the options in its query, and would lead a clue to them."""
    bare = replace(plan.question, stem=plan.topic, options=(), type=QuestionType.FILL_IN)
    return with_own_passage(plan, source.find(make_plan(bare)))

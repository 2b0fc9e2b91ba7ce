"""What a reader is shown for a question. Training builds its inputs here too."""

from __future__ import annotations

from collections.abc import Sequence

from pipeline.evidence.excerpts import excerpt
from pipeline.planning.plan import Plan
from pipeline.readers.base import Prompt
from pipeline.records import Evidence, Passage, Source
from pipeline.text.overlap import Rarity


def with_own_passage(plan: Plan, found: Sequence[Evidence]) -> list[Evidence]:
    """A group's passage comes before all that was found."""
    question = plan.question
    own = Evidence(Passage(Source.EXAM, question.id, question.passage), 1.0)
    return [own, *found] if question.passage.strip() else list(found)


def prompt_for(rarity: Rarity, plan: Plan, found: Sequence[Evidence], budget: int) -> Prompt:
    excerpts = excerpt(rarity, plan, with_own_passage(plan, found), budget)
    return Prompt(plan, excerpts.whole, excerpts.by_claim)

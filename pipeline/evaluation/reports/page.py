"""An evaluation as one page that needs no other file."""

from __future__ import annotations

from collections.abc import Iterator

from pipeline.evaluation.causes import Cause
from pipeline.evaluation.experiment import Evaluation
from pipeline.evaluation.relevance import gold_sentences
from pipeline.evaluation.reports import tables
from pipeline.evaluation.retrieval_quality import gold_rank
from pipeline.evaluation.settings import GSE1, LSE, LSE_SE1, Evidence
from pipeline.evidence.gold import holds_gold
from pipeline.records import LETTERS, Item
from pipeline.templating import templates_with
from pipeline.text.folding import sentences


def render_evaluation(evaluation: Evaluation) -> Iterator[str]:
    templates = templates_with(
        tables=tables,
        gold_rank=gold_rank,
        gold_marked=_gold_marked,
        GSE1=GSE1,
        LSE=LSE,
        LSE_SE1=LSE_SE1,
        LETTERS=LETTERS,
        Cause=Cause,
        Evidence=Evidence,
    )
    page = templates.get_template("evaluation.html")
    return page.generate(evaluation=evaluation, versions=evaluation.versions)


def _gold_marked(text: str, item: Item) -> list[tuple[str, bool]]:
    """Each sentence, and whether it is gold evidence."""
    parts = gold_sentences(item)
    return [(sentence, bool(parts) and holds_gold(sentence, parts)) for sentence in sentences(text)]

"""An evaluation as one page that needs no other file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline.evaluation.causes import Cause
from pipeline.evaluation.experiment import Evaluation
from pipeline.evaluation.relevance import gold_sentences
from pipeline.evaluation.retrieval_quality import gold_rank
from pipeline.evaluation.settings import GSE1, LSE, LSE_SE1, Evidence
from pipeline.records import LETTERS, Item
from pipeline.reports import evaluation_tables as tables
from pipeline.retrieval.gold import holds_gold
from pipeline.text import sentences


def render_evaluation(evaluation: Evaluation, versions: Mapping[str, str]) -> Iterator[str]:
    environment = Environment(
        loader=PackageLoader("pipeline.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(tables=tables, gold_rank=gold_rank, gold_marked=_gold_marked)
    environment.globals.update(GSE1=GSE1, LSE=LSE, LSE_SE1=LSE_SE1, LETTERS=LETTERS)
    environment.globals.update(Cause=Cause, Evidence=Evidence)
    template = environment.get_template("evaluation.html")
    return template.generate(evaluation=evaluation, versions=versions)


def _gold_marked(text: str, item: Item) -> list[tuple[str, bool]]:
    """Each sentence, and whether it is gold evidence."""
    parts = gold_sentences(item)
    return [(sentence, bool(parts) and holds_gold(sentence, parts)) for sentence in sentences(text)]

"""Small questions, prompts and files for tests."""

import json

from pipeline.models.loading import load_model
from pipeline.planning.plan import make_plan
from pipeline.readers.base import Prompt, Scores
from pipeline.records import Citation, Passage, Question, Source
from pipeline.selection.signs import Signs

LEXICAL = load_model("lexical")
RARITY = LEXICAL.rarity
RIVERS = ("淡水河", "濁水溪", "高屏溪")


def plan_of(stem="最長的河是哪一條？", options=RIVERS, **fields):
    return make_plan(Question("1", stem, tuple(options), **fields))


def cite(text, source=Source.TEXTBOOK, relevance=1.0):
    return Citation(Passage(source, "lesson", text), text, relevance)


def prompt_of(stem="最長的河是哪一條？", options=RIVERS, evidence="濁水溪是最長的河。", **fields):
    return Prompt(plan_of(stem, options, **fields), (cite(evidence),) if evidence else ())


def write_jsonl(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def signs_of(prompt, *logits, verdicts=(), reckonings=None, precedents=None):
    """`verdicts` has a (supported, contradicted) pair of logits for each candidate."""
    scores = Scores(logits, logits, "", *zip(*verdicts, strict=True))
    reckonings = reckonings or (None,) * len(prompt.plan.ordinary)
    return Signs(RARITY, precedents or LEXICAL.precedents, prompt, scores, reckonings)

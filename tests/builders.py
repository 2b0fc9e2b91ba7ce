"""Small questions, prompts and files for tests."""

import json

from pipeline.planning.plan import make_plan
from pipeline.readers.base import Prompt
from pipeline.records import Citation, Passage, Question, Source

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

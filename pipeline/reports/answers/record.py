"""An answer in the JSON format."""

from __future__ import annotations

from typing import Any

from pipeline.records import Answer, Citation, Item, Judgment
from pipeline.reports.answers.claims import deciding_sentence


def answer_to_json(item: Item, answer: Answer) -> dict[str, Any]:
    question = item.question
    record: dict[str, Any] = {
        "id": answer.id,
        "answer": answer.answer,
        "scores": [round(score, 4) for score in answer.scores],
        "confidence": round(answer.confidence, 4),
        "rule": answer.rule.value,
        "evidence": [_citation_to_json(citation) for citation in answer.evidence],
        "flags": [flag.value for flag in answer.flags],
        "type": question.type.value,
        "question": question.stem,
        "options": list(question.options),
        "negated": answer.negated,
        "basis": answer.basis.value,
        "judgments": [_judgment_to_json(judgment) for judgment in answer.judgments],
    }
    optional = {"reason": answer.reason, "clue": answer.clue}
    record |= {name: value for name, value in optional.items() if value}
    if item.key and item.key.accepted:
        record |= {"key": "/".join(item.key.accepted), "correct": item.grade(answer.answer)}
    return record | {name: value for name, value in item.own_fields if name not in record}


def _judgment_to_json(judgment: Judgment) -> dict[str, str]:
    record = {"verdict": judgment.verdict.value}
    if sentence := deciding_sentence(judgment):
        record["support"] = sentence
        if judgment.passage:
            record["document"] = judgment.passage.document
    return record


def _citation_to_json(citation: Citation) -> dict[str, Any]:
    passage = citation.passage
    optional = {
        "support": citation.support,
        "title": passage.title,
        "file": passage.file,
        "page": passage.page,
        "url": passage.url,
    }
    return {
        "source": passage.source.value,
        "document": passage.document,
        "text": citation.text,
        "relevance": round(citation.relevance, 4),
    } | {name: value for name, value in optional.items() if value}

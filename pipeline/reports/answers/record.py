"""An answer in the JSON format."""

from __future__ import annotations

from typing import Any

from pipeline.records import Answer, Citation, Item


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
    }
    optional = {"reason": answer.reason, "clue": answer.clue}
    record |= {name: value for name, value in optional.items() if value}
    if item.key and item.key.accepted:
        record |= {"key": "/".join(item.key.accepted), "correct": item.grade(answer.answer)}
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

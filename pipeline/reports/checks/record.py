"""A check in the JSON format."""

from __future__ import annotations

from typing import Any

from pipeline.checking.records import Audit, Checked
from pipeline.reports.answers.record import answer_to_json
from pipeline.reports.checks.words import explanation_of, remarks_of
from pipeline.words import Language


def check_to_json(checked: Checked, language: Language = Language.ENGLISH) -> dict[str, Any]:
    item = checked.item
    theirs = {
        "passage": item.question.passage,
        "lesson": item.lesson,
        "explanation": item.explanation,
    }
    return answer_to_json(item, checked.answer) | {
        **{name: value for name, value in theirs.items() if value},
        "doubt": round(checked.doubt, 4),
        "findings": [finding.value for finding in checked.findings],
        "remarks": list(remarks_of(checked, language)),
        "changes": [
            {"old": change.old.text, "new": change.new.text if change.new else ""}
            for change in checked.changes
        ],
        "draft_explanation": explanation_of(checked, language),
    }


def coverage_to_json(audit: Audit) -> list[dict[str, Any]]:
    return [
        {
            "lesson": one.lesson,
            "title": one.title,
            "questions": list(one.questions),
            "paragraphs": one.paragraphs,
            "untested": [passage.text for passage in one.untested],
        }
        for one in audit.coverage
    ]

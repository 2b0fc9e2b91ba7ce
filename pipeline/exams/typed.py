"""One question as a person types it: options apart or inside the text, or a bare statement."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pipeline.documents.lines import plain_lines
from pipeline.errors import InputError
from pipeline.exams.draft import Draft, Kind
from pipeline.exams.items import finish
from pipeline.exams.paper.cleaning import clean
from pipeline.exams.paper.reading import read_paper
from pipeline.records import Question


def typed_question(text: str, options: Sequence[str] = (), *, multiple: bool = False) -> Question:
    if options:
        drafts = [Draft("the question", stem=text, options=tuple(options))]
    else:
        # With an answer slot, a sentence that asks nothing is a true/false question.
        drafts = read_paper(clean(plain_lines(f"（ ）1.{text}"))).drafts
    if len(drafts) != 1:
        raise InputError("Type exactly one question; `textbook-qa answer` takes a file of them.")
    draft = replace(drafts[0], id="1", kind=Kind.MULTIPLE if multiple else drafts[0].kind)
    item, problem = finish(draft, first_index=1)
    if item is None:
        raise InputError(
            f"The question cannot be answered: {problem and problem.reason}. "
            "Give a question with two or more options, or a statement to judge."
        )
    return item.question

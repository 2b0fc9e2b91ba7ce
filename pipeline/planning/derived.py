"""True/false questions derived from single-choice ones, for training and for measuring."""

from __future__ import annotations

import random
from dataclasses import replace

from pipeline.planning.plan import Form, make_plan
from pipeline.planning.rewording import declarative
from pipeline.records import LETTERS, Item, Key, QuestionType


def derive_statement(item: Item, truth: bool, chance: random.Random) -> Item | None:
    """State the key, or a random wrong option, as a fact. None if that would not read well."""
    plan = make_plan(item.question)
    if plan.form is not Form.CHOICE or plan.negated or plan.has_catch_all:
        return None
    options = [
        option
        for letter, option in zip(LETTERS, item.question.options, strict=False)
        if item.grade(letter) is truth
    ]
    statement = declarative(item.question.stem, chance.choice(options)) if options else None
    if statement is None:
        return None
    question = replace(
        item.question, stem=statement, options=(), type=QuestionType.TRUE_FALSE, negated=None
    )
    return replace(item, question=question, key=Key(("T" if truth else "F",)))

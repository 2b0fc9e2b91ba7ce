"""One reading of a question, decided by every method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pipeline.answering.answerer import Answerer, Reading
from pipeline.evaluation.relevance import gold_sentences
from pipeline.evaluation.settings import Case
from pipeline.evidence.gold import holds_gold
from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, Plan, make_plan
from pipeline.readers.base import Scores
from pipeline.records import LETTERS, Answer, Citation, Source
from pipeline.selection.decision import Method
from pipeline.selection.paper import select_as_in_paper


@dataclass(frozen=True, slots=True)
class Outcome:
    answer: Answer
    right: bool
    """An abstention is wrong."""
    other_rule_is_right: bool


@dataclass(frozen=True, slots=True)
class Trial:
    """Most hits are kept by id alone, so that a large file stays small in memory."""

    seen: tuple[Citation, ...]
    ranking: tuple[str, ...]
    """The textbook passages that were retrieved, best first."""
    gold_hits: tuple[str, ...]
    """The text of each retrieved passage, of any source, that holds a gold sentence."""
    outcomes: Mapping[Method, Outcome]


def try_cases(
    answerer: Answerer, cases: Sequence[Case], methods: Sequence[Method]
) -> Iterator[Trial]:
    readings = answerer.read([case.item.question for case in cases])
    for case, reading in zip(cases, readings, strict=True):
        outcomes = {}
        for method in methods:
            answer = answerer.decide(reading, method)
            right = bool(case.item.grade(answer.answer))
            outcomes[method] = Outcome(
                answer, right, not right and _other_rule_is_right(case, reading, answer)
            )
        found, gold = [hit.passage for hit in reading.hits], gold_sentences(case.item)
        yield Trial(
            reading.prompt.evidence,
            tuple(passage.id for passage in found if passage.source is Source.TEXTBOOK),
            tuple(passage.text for passage in found if gold and holds_gold(passage.text, gold)),
            outcomes,
        )


def _other_rule_is_right(case: Case, reading: Reading, answer: Answer) -> bool:
    """Whether one of the paper's selectors reaches the key from these scores by another rule."""
    scores = reading.scores
    if not (case.negated or case.catch_all) or not isinstance(scores, Scores) or not answer.answer:
        return False
    plan = make_plan(case.item.question)
    if len(scores.choice) < len(plan.candidates):
        # With the all and none rules off the joined option was never scored, so it cannot win.
        scores = _with_neutral_last(scores)
    decisions = [
        select_as_in_paper(method, plan, scores) for method in Method if method != Method.DEFAULT
    ]
    right = [decision for decision in decisions if case.item.grade(decision.answer)]
    if plan.form not in (Form.CHOICE, Form.ORDER):
        # Here the rule has one name, and the selectors differ only in whether they negate.
        return bool(right) and any(decision.answer == answer.answer for decision in decisions)
    return any(
        (decision.rule, _role(plan, decision.answer)) != (answer.rule, _role(plan, answer.answer))
        for decision in right
    )


def _with_neutral_last(scores: Scores) -> Scores:
    """One more candidate, scored as the mean of the others: neither the highest nor the lowest."""
    choice, entailment = (
        (*logits, sum(logits) / len(logits)) for logits in (scores.choice, scores.entailment)
    )
    return replace(scores, choice=choice, entailment=entailment)


def _role(plan: Plan, letter: str) -> Role:
    return plan.roles[LETTERS.index(letter)]

"""The straight line through the stages: question, plan, evidence, scores, answer."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice

from pipeline.evidence.excerpts import DEFAULT_BUDGET, excerpt
from pipeline.evidence.sources import EvidenceSource
from pipeline.planning.plan import Form, Plan, Switches, make_plan
from pipeline.readers.base import Prompt, Reader, Reply, Result, Scores, Unread
from pipeline.records import Answer, Citation, Flag, Hit, Item, Question, Rule, Source
from pipeline.selection.blend import select_blended
from pipeline.selection.calibration import Calibration
from pipeline.selection.decision import Method, from_reply
from pipeline.selection.paper import select_as_in_paper
from pipeline.text.folding import sentences
from pipeline.text.overlap import Inquiry, terms_of

_COVERED = 0.5
_SURE_ENOUGH_TO_DISPUTE = 0.9
_TOO_LONG = Unread(
    "The question and an option alone are more than the reader takes.", Flag.TOO_LONG
)


@dataclass(frozen=True, slots=True)
class Settings:
    method: Method = Method.DEFAULT
    switches: Switches = field(default_factory=Switches)
    evidence_tokens: int = DEFAULT_BUDGET
    min_confidence: float = 0.0
    clue: Callable[[Plan], str] | None = field(default=None, repr=False)
    """Writes the clue that widens a question's search."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A question once it has been scored. Any method can decide from it."""

    hits: tuple[Hit, ...]
    prompt: Prompt
    scores: Result

    @property
    def plan(self) -> Plan:
        return self.prompt.plan


@dataclass(frozen=True, slots=True)
class Answerer:
    reader: Reader
    source: EvidenceSource
    calibration: Calibration
    settings: Settings = field(default_factory=Settings)

    def answer(self, questions: Iterable[Question]) -> Iterator[Answer]:
        return map(self.decide, self.read(questions))

    def read(self, questions: Iterable[Question]) -> Iterator[Reading]:
        """In order, with a bounded number of batches in hand at once."""
        remaining = iter(questions)
        pending: deque[Future[list[Reading]]] = deque()
        pool = ThreadPoolExecutor(self.reader.workers)
        try:
            while batch := list(islice(remaining, self.reader.batch_size)):
                pending.append(pool.submit(self._read_batch, batch))
                if len(pending) > 4 * self.reader.workers:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def decide(self, reading: Reading, method: Method | None = None) -> Answer:
        plan, prompt, scores = reading.plan, reading.prompt, reading.scores
        question_id, flags = plan.question.id, _flags(reading)
        if isinstance(scores, Unread):
            flags = (*flags, scores.flag)
            return Answer(
                question_id, None, (), 0.0, Rule.ABSTAINED, (), flags, plan.negated, scores.reason
            )
        method = method or self.settings.method
        if isinstance(scores, Reply):
            decision = from_reply(plan, scores)
        elif method is Method.DEFAULT:
            decision = select_blended(self.calibration, prompt, scores)
        else:
            decision = select_as_in_paper(method, plan, scores)
        answer = Answer(
            question_id,
            decision.answer,
            decision.scores,
            decision.confidence,
            decision.rule,
            _mark_support(plan, prompt.evidence, decision.answer),
            flags,
            plan.negated,
            clue=scores.clue if isinstance(scores, Scores) else "",
        )
        return abstain_below(self.settings.min_confidence, answer)

    def _read_batch(self, questions: Sequence[Question]) -> list[Reading]:
        readings, fitting = [], []
        for place, question in enumerate(questions):
            plan = make_plan(question, self.settings.switches)
            clue = self.settings.clue
            hits = tuple(self.source.find(replace(plan, clue=clue(plan)) if clue else plan))
            room = self.reader.room(plan.stem, plan.candidates)
            evidence = excerpt(plan, hits, min(room, self.settings.evidence_tokens))
            readings.append(Reading(hits, Prompt(plan, evidence), _TOO_LONG))
            if room >= 0:
                fitting.append(place)
        scored = self.reader.score([readings[at].prompt for at in fitting]) if fitting else []
        for place, scores in zip(fitting, scored, strict=True):
            readings[place] = replace(readings[place], scores=scores)
        return readings


def abstain_below(least: float, answer: Answer) -> Answer:
    if answer.answer is None or answer.confidence >= least:
        return answer
    return replace(
        answer,
        answer=None,
        rule=Rule.ABSTAINED,
        flags=(*answer.flags, Flag.LOW_CONFIDENCE),
        reason=f"The best guess, {answer.answer}, has confidence {answer.confidence:.2f}, "
        f"below {least:g}.",
    )


def review(item: Item, answer: Answer) -> Answer:
    """Flag a confident disagreement. The key is seen only once the answer is made."""
    sure = answer.answer is not None and answer.confidence >= _SURE_ENOUGH_TO_DISPUTE
    if sure and item.grade(answer.answer) is False:
        return replace(answer, flags=(*answer.flags, Flag.DISAGREES_WITH_KEY))
    return answer


def reviewed(items: Iterable[Item], answers: Iterable[Answer]) -> Iterator[tuple[Item, Answer]]:
    return ((item, review(item, answer)) for item, answer in zip(items, answers, strict=True))


def _flags(reading: Reading) -> tuple[Flag, ...]:
    plan = reading.plan
    in_textbook = sum(h.score for h in reading.hits if h.passage.source is not Source.WIKIPEDIA)
    raised = {
        Flag.NO_EVIDENCE: not reading.prompt.evidence and not isinstance(reading.scores, Unread),
        Flag.NOT_COVERED: in_textbook < _COVERED and not plan.question.passage,
        Flag.ORDERING: plan.form is Form.ORDER,
    }
    return (*plan.question.flags, *(flag for flag, applies in raised.items() if applies))


def _mark_support(plan: Plan, evidence: tuple[Citation, ...], answer: str) -> tuple[Citation, ...]:
    """Mark the sentence that best joins the stem to the candidates which the answer says hold."""
    claims = [plan.candidates[place] for place in plan.holding(answer)] or plan.claims
    inquiry = Inquiry(plan.topic, claims)
    best, marked = 0.0, evidence
    for place, citation in enumerate(evidence):
        for sentence in sentences(citation.text):
            terms = terms_of(sentence)
            strength = inquiry.link(terms) + inquiry.stem.share_in(terms) / 4
            strength *= math.sqrt(citation.relevance)
            if strength > best:
                supporting = replace(citation, support=sentence.strip())
                best, marked = strength, (*evidence[:place], supporting, *evidence[place + 1 :])
    return marked

"""The straight line through the stages: question, plan, evidence, scores, answer."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from pipeline.answering.clues import with_clue
from pipeline.answering.deciding import abstain_below, abstention, decide
from pipeline.answering.model import Model
from pipeline.answering.prompting import prompt_for, with_own_passage
from pipeline.evidence.blanks import Filling, fillings
from pipeline.evidence.computed import reckon
from pipeline.evidence.excerpts import DEFAULT_BUDGET
from pipeline.evidence.sources import EvidenceSource
from pipeline.planning.plan import Form, Plan, Switches, make_plan, with_fillings
from pipeline.readers.base import Prompt, Result, Scores, Unread
from pipeline.records import Answer, Evidence, Flag, Question
from pipeline.selection.decision import Method
from pipeline.selection.signs import Signs
from pipeline.sequences import batches
from pipeline.words import Words

_TOO_LONG = Unread(
    Words(
        "The question and an option alone are more than the reader takes.",
        "光是題目加上一個選項，就超過了模型能讀的長度。",
    ),
    Flag.TOO_LONG,
)
_NO_FILLING = Unread(
    Words("The evidence holds nothing to fill the blank with.", "依據中找不到可以填入空格的文字。"),
    Flag.NOT_COVERED,
)


@dataclass(frozen=True, slots=True)
class Settings:
    method: Method = Method.DEFAULT
    switches: Switches = field(default_factory=Switches)
    evidence_tokens: int = DEFAULT_BUDGET
    min_confidence: float = 0.0


@dataclass(frozen=True, slots=True)
class Reading:
    """A question once it has been scored. Any method can decide from it."""

    hits: tuple[Evidence, ...]
    prompt: Prompt
    scores: Result
    signs: Signs | None = None
    """None for a question that could not be read."""

    @property
    def plan(self) -> Plan:
        return self.prompt.plan


@dataclass(frozen=True, slots=True)
class _Prepared:
    """A question with its evidence, before it is scored."""

    found: list[Evidence]
    prompt: Prompt
    spans: list[Filling]
    """For a blank, what may fill it."""
    fault: Unread | None
    """Why it cannot be scored."""


@dataclass(frozen=True, slots=True)
class Answerer:
    model: Model
    source: EvidenceSource
    settings: Settings = field(default_factory=Settings)

    def answer(self, questions: Iterable[Question]) -> Iterator[Answer]:
        return map(self.decide, self.read(questions))

    def read(self, questions: Iterable[Question]) -> Iterator[Reading]:
        """In order, with a bounded number of batches in hand at once."""
        reader = self.model.reader
        pending: deque[Future[list[Reading]]] = deque()
        pool = ThreadPoolExecutor(reader.workers)
        try:
            for batch in batches(questions, reader.batch_size):
                pending.append(pool.submit(self.read_batch, batch))
                if len(pending) > 4 * reader.workers:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def decide(self, reading: Reading, method: Method | None = None) -> Answer:
        if isinstance(reading.scores, Unread):
            return abstention(reading.plan, reading.scores)
        assert reading.signs
        method = method or self.settings.method
        answer = decide(self.model.calibration, reading.signs, reading.scores, method)
        return abstain_below(self.settings.min_confidence, answer)

    def read_batch(self, questions: Sequence[Question]) -> list[Reading]:
        """On the calling thread."""
        prepared = list(map(self._prepare, questions))
        prompts = [one.prompt for one in prepared if one.fault is None]
        scored = iter(self.model.reader.score(prompts) if prompts else [])
        return [self._reading(one, one.fault or next(scored)) for one in prepared]

    def _prepare(self, question: Question) -> _Prepared:
        plan = make_plan(question, self.settings.switches)
        plan = with_clue(self.model.clue_writer, plan, self.source)
        found, spans = self.source.find(plan), []
        if plan.form is Form.BLANK:
            if not (spans := fillings(question.stem, with_own_passage(plan, found))):
                return _Prepared(found, Prompt(plan, ()), spans, _NO_FILLING)
            plan = with_fillings(plan, [span.text for span in spans])
        room = self.model.reader.room(plan.stem, plan.candidates)
        prompt = prompt_for(
            self.model.rarity, plan, found, min(room, self.settings.evidence_tokens)
        )
        return _Prepared(found, prompt, spans, _TOO_LONG if room < 0 else None)

    def _reading(self, prepared: _Prepared, result: Result) -> Reading:
        found, prompt, spans = prepared.found, prepared.prompt, prepared.spans
        if isinstance(result, Unread):
            return Reading(tuple(found), prompt, result)
        plan, model = prompt.plan, self.model
        neutral = (0.0,) * len(plan.candidates)
        scores = result if isinstance(result, Scores) else Scores(neutral, neutral)
        reckonings = (None,) * len(spans) or reckon(plan, with_own_passage(plan, found))
        signs = Signs(model.rarity, model.precedents, prompt, scores, reckonings, spans)
        return Reading(tuple(found), prompt, result, signs)

"""The chance of an answer, from the log-probabilities of the tokens that spell it."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from pydantic import BaseModel, ValidationError

from pipeline.planning.plan import Form, Plan
from pipeline.readers.base import Reply
from pipeline.readers.llm.dialogue import END_OF_THOUGHT, letters_in

_ANSWER_FIELD = re.compile(r'"answer"\s*:\s*"([^"]+")')


class _Token(BaseModel):
    token: str
    logprob: float

    @property
    def chance(self) -> float:
        return math.exp(min(self.logprob, 0.0))


class _Written(_Token):
    top_logprobs: list[_Token] | None = None


class _Logprobs(BaseModel):
    content: list[_Written]


def with_chances(plan: Plan, reply: Reply, logprobs: object) -> Reply:
    """The reply as it is, unless `logprobs`, as the server sent them, cover its answer."""
    try:
        tokens = _spelling(_Logprobs.model_validate(logprobs).content, reply.answer)
    except ValidationError:
        return reply
    if tokens and plan.form in (Form.EACH_OPTION, Form.BLANK):
        return replace(reply, confidence=math.prod(t.chance for t in tokens), measured=True)
    letter = next((token for token in tokens if letters_in(token.token) == reply.answer), None)
    if letter is None or not letter.chance:
        return reply
    chances = _among_letters(plan.letters, letter)
    confidence = chances[plan.letters.index(reply.answer)]
    return replace(reply, confidence=confidence, measured=True, chances=chances)


def _spelling(tokens: Sequence[_Written], answer: str) -> list[_Written]:
    """With the closing quote, since to stop there is a choice too."""
    # The tokens include the thinking, even where the server moves it out of the text.
    text = "".join(token.token for token in tokens)
    thought, end, _ = text.rpartition(END_OF_THOUGHT)
    after = len(thought + end)
    if fields := list(_ANSWER_FIELD.finditer(text, after)):
        start, stop = fields[-1].span(1)
    elif (start := text.rfind(answer, after)) >= 0:
        stop = start + len(answer)
    else:
        return []
    ends = accumulate(len(token.token) for token in tokens)
    return [t for t, at in zip(tokens, ends, strict=True) if start < at < stop + len(t.token)]


def _among_letters(letters: str, written: _Written) -> tuple[float, ...]:
    """What the model would have given to other words, such as prose, is no doubt of the letter."""
    listed = {one.token: one.chance for one in (*(written.top_logprobs or ()), written)}
    masses = [sum(p for token, p in listed.items() if letters_in(token) == at) for at in letters]
    if unlisted := masses.count(0):
        # Each is given the most that it could have, so that a short list cannot feign certainty.
        most = min(*listed.values(), max(1 - sum(listed.values()), 0) / unlisted)
        masses = [mass or most for mass in masses]
    return tuple(mass / sum(masses) for mass in masses)

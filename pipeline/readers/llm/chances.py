"""The chance of an answer, from the log-probabilities of the tokens that spell it."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from pydantic import BaseModel, ValidationError

from pipeline.planning.plan import Form, Plan
from pipeline.readers.base import Reply
from pipeline.readers.llm.dialogue import END_OF_THOUGHT, letters_in

_ANSWER_FIELD = re.compile(r'"answer"\s*:\s*"([^"]+)"')


class _Token(BaseModel):
    token: str
    logprob: float

    @property
    def chance(self) -> float:
        return math.exp(min(self.logprob, 0.0))


class _Written(_Token):
    top_logprobs: list[_Token] | None = None

    @property
    def listed(self) -> dict[str, float]:
        """The chance of each token that could have stood here, as far as the server lists them."""
        return {one.token: one.chance for one in (*(self.top_logprobs or ()), self)}


class _Logprobs(BaseModel):
    content: list[_Written]


def with_chances(plan: Plan, reply: Reply, logprobs: object) -> Reply:
    """The reply as it is, unless `logprobs`, as the server sent them, cover its answer."""
    try:
        written = _Logprobs.model_validate(logprobs).content
    except ValidationError:
        return reply
    if not (places := _spelling(written, reply.answer)):
        return reply
    tokens = [written[at] for at in places]
    if plan.form in (Form.EACH_OPTION, Form.BLANK):
        # To stop is a choice too, though which punctuation follows is not.
        after = written[places[-1] + 1 :][:1]
        more = sum(p for one in after for token, p in one.listed.items() if token[:1].isalnum())
        chance = math.prod(token.chance for token in tokens) * max(1 - more, 0)
        return replace(reply, confidence=chance, measured=True)
    letter = next((token for token in tokens if letters_in(token.token) == reply.answer), None)
    if letter is None or not letter.chance:
        return reply
    chances = _among_letters(plan.letters, letter)
    confidence = chances[plan.letters.index(reply.answer)]
    return replace(reply, confidence=confidence, measured=True, chances=chances)


def _spelling(tokens: Sequence[_Written], answer: str) -> list[int]:
    """The places of the tokens that the answer is written with."""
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
    edges = pairwise(accumulate((len(token.token) for token in tokens), initial=0))
    return [at for at, (left, right) in enumerate(edges) if left < stop and start < right]


def _among_letters(letters: str, written: _Written) -> tuple[float, ...]:
    """What the model would have given to other words, such as prose, is no doubt of the letter."""
    listed = written.listed
    masses = [sum(p for token, p in listed.items() if letters_in(token) == at) for at in letters]
    if unlisted := masses.count(0):
        # Each is given the most that it could have, so that a short list cannot feign certainty.
        most = min(*listed.values(), max(1 - sum(listed.values()), 0) / unlisted)
        masses = [mass or most for mass in masses]
    return tuple(mass / sum(masses) for mass in masses)

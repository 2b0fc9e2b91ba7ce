"""A language model as a reader: each question is asked until it has an answer, within bounds."""

from __future__ import annotations

import sys
import threading
from collections.abc import Sequence
from time import monotonic, sleep

from pipeline.readers.base import Prompt, Reply, Unread
from pipeline.readers.llm.chances import with_chances
from pipeline.readers.llm.dialogue import messages, reply_format, understand
from pipeline.readers.llm.limits import DEFAULT_LIMITS, Limits
from pipeline.readers.llm.server import Completion, Failure, Server
from pipeline.words import Words, joined

_ATTEMPTS = 3
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 30.0
_FAILURES_BEFORE_RESTING = 5
_REST = 10.0
_ALTERNATIVES = 5  # the most that every server gives

_FAILED = Words("The language model failed.", "語言模型未能作答。")
_NO_ANSWER = Words("The language model's replies named no answer.", "語言模型的回應中沒有答案。")
_NOT_SENT = Words(
    "Not sent: the language model had failed on several questions in a row.",
    "未送出：語言模型已連續好幾題失敗。",
)


class LanguageModelReader:
    batch_size = 1

    def __init__(self, url: str, model: str, limits: Limits = DEFAULT_LIMITS) -> None:
        self._server, self._max_tokens = Server(url, model, limits), limits.max_tokens
        self.workers = limits.requests
        # The limits change no finished reply, so a run with higher ones repeats only the failures.
        self.fingerprint = f"llm-{self._server.address}-{model}"
        self._health = _Health()

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return sys.maxsize

    def score(self, prompts: Sequence[Prompt]) -> list[Reply | Unread]:
        return [Unread(_NOT_SENT) if self._health.resting else self._consult(p) for p in prompts]

    def _consult(self, prompt: Prompt) -> Reply | Unread:
        for attempt in range(_ATTEMPTS):
            failure = None
            try:
                completion = self._ask(prompt, attempt)
            except Failure as raised:
                failure = raised
                if not failure.passing or attempt == _ATTEMPTS - 1:
                    break
                sleep(min(failure.pause or _FIRST_PAUSE * 2**attempt, _LONGEST_PAUSE))
                continue
            self._health.replied()
            if completion.finish_reason == "length":
                return Unread(self._cut_off())
            if reply := understand(prompt.plan, completion.message.content or ""):
                return with_chances(prompt.plan, reply, completion.logprobs)
        if failure is None:
            return Unread(_NO_ANSWER)
        self._health.failed()
        return Unread(joined([_FAILED, failure.reason], " ", ""))

    def _ask(self, prompt: Prompt, attempt: int) -> Completion:
        return self._server.complete(
            {
                "messages": messages(prompt),
                # At temperature 0 an unusable reply would only come again.
                "temperature": 0.3 * attempt,
                "max_tokens": self._max_tokens,
                "response_format": reply_format(prompt.plan),
                "logprobs": True,
                "top_logprobs": _ALTERNATIVES,
            }
        )

    def _cut_off(self) -> Words:
        return Words(
            f"The language model was cut off before it finished, at the limit of "
            f"{self._max_tokens} tokens or at the end of its context. Raise the token limit.",
            f"語言模型還沒回答完，就達到 {self._max_tokens} 個詞元的上限或模型的長度限制。"
            "請提高詞元上限。",
            ("llm_max_tokens",),
        )


class _Health:
    """A dead server is left alone for a while, so a long exam ends soon and a page can recover."""

    def __init__(self) -> None:
        self._lock, self._failures, self._last = threading.Lock(), 0, 0.0

    @property
    def resting(self) -> bool:
        return self._failures >= _FAILURES_BEFORE_RESTING and monotonic() < self._last + _REST

    def replied(self) -> None:
        self._failures = 0

    def failed(self) -> None:
        with self._lock:
            self._failures, self._last = self._failures + 1, monotonic()

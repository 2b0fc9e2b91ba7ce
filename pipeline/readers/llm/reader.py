"""A language model behind an OpenAI-compatible endpoint that the user names."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from time import sleep
from typing import Any

import httpx

from pipeline.errors import InputError
from pipeline.readers.base import Prompt, Reply, Unread
from pipeline.readers.llm.dialogue import messages, reply_format, understand
from pipeline.words import Words

# Not OPENAI_API_KEY: that one should not be sent to whichever endpoint is named.
KEY_VARIABLE = "TEXTBOOK_QA_API_KEY"

_ATTEMPTS = 3
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 30.0
_FAILURES_BEFORE_GIVING_UP = 5
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class _Retry(Exception):
    """The reason is ours: a server's own words could repeat the key."""

    def __init__(self, reason: Words, pause: float | None = None, *, replied: bool = False) -> None:
        self.reason, self.pause, self.replied = reason, pause, replied


class LanguageModelReader:
    batch_size = 1
    workers = 1

    def __init__(self, url: str, model: str, timeout: float) -> None:
        self._url = _completions_url(url)
        self._model, self._timeout = model, timeout
        self.fingerprint = f"llm-{self._url.host}:{self._url.port}{self._url.path}-{model}"
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(
                Words(
                    f"{KEY_VARIABLE} holds characters that no API key has.",
                    f"{KEY_VARIABLE} 含有 API 金鑰不會有的字元。",
                )
            )
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._takes_schema = True
        self._failures_in_a_row = 0

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return sys.maxsize

    def score(self, prompts: Sequence[Prompt]) -> list[Reply | Unread]:
        # A proxy would take a local model's questions off the machine.
        trust_env = self._url.host not in _LOOPBACK
        with httpx.Client(headers=self._headers, timeout=self._timeout, trust_env=trust_env) as web:
            return [self._consult(web, prompt) for prompt in prompts]

    def _consult(self, web: httpx.Client, prompt: Prompt) -> Reply | Unread:
        if self._failures_in_a_row >= _FAILURES_BEFORE_GIVING_UP:
            return Unread(
                Words(
                    "Not sent: the language model had failed on several questions in a row.",
                    "未送出：語言模型已連續好幾題失敗。",
                )
            )
        for attempt in range(_ATTEMPTS):
            try:
                verdict = self._ask(web, prompt, attempt)
            except _Retry as retry:
                last = retry
                if attempt < _ATTEMPTS - 1 and not retry.replied:
                    sleep(_FIRST_PAUSE * 2**attempt if retry.pause is None else retry.pause)
            else:
                self._failures_in_a_row = 0
                return verdict
        self._failures_in_a_row = 0 if last.replied else self._failures_in_a_row + 1
        return Unread(
            Words(
                f"The language model failed {_ATTEMPTS} times; the last time, {last.reason}.",
                f"語言模型失敗了 {_ATTEMPTS} 次，最後一次{last.reason.chinese}。",
            )
        )

    def _ask(self, web: httpx.Client, prompt: Prompt, attempt: int) -> Reply:
        # At temperature 0 an unusable reply would only come again.
        request: dict[str, Any] = {
            "model": self._model,
            "messages": messages(prompt),
            "temperature": 0.3 * attempt,
            "max_tokens": 2048,
        }
        schema = {"response_format": reply_format(prompt.plan)} if self._takes_schema else {}
        response = self._post(web, request | schema)
        if schema and response.status_code in (400, 422):
            response = self._post(web, request)
            self._takes_schema = not response.is_success
        self._check(response)
        try:
            reply = response.json()["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError):
            raise _Retry(Words("its reply was not a chat completion", "回應的格式不對")) from None
        verdict = understand(prompt.plan, reply) if isinstance(reply, str) else None
        if verdict is None:
            raise _Retry(Words("its reply named no answer", "回應中沒有答案"), replied=True)
        return verdict

    def _post(self, web: httpx.Client, request: dict[str, Any]) -> httpx.Response:
        try:
            return web.post(self._url, json=request)
        except httpx.TimeoutException:
            seconds = f"{self._timeout:g}"
            raise _Retry(
                Words(f"it did not reply in {seconds} s", f"沒有在 {seconds} 秒內回應")
            ) from None
        except httpx.HTTPError:
            host = self._url.host
            raise _Retry(Words(f"{host} could not be reached", f"連不上 {host}")) from None

    def _check(self, response: httpx.Response) -> None:
        status, host, path = response.status_code, self._url.host, self._url.path
        if status in (401, 403):
            raise InputError(
                Words(f"{host} refused us ({status}).", f"{host} 拒絕了要求（{status}）。"),
                remedy=Words(f"Set {KEY_VARIABLE}.", f"請設定 {KEY_VARIABLE}。"),
            )
        if status == 404 or response.is_redirect:
            raise InputError(
                Words(
                    f"{host} does not serve {self._model} at {path} ({status}).",
                    f"{host} 的 {path} 沒有提供 {self._model}（{status}）。",
                ),
                remedy=Words(
                    "Check the address, which usually ends in /v1, and the model's name.",
                    "請檢查網址（通常以 /v1 結尾）與模型的名稱。",
                    ("llm_url", "llm_model"),
                ),
            )
        if not response.is_success:
            asked = response.headers.get("Retry-After", "")
            pause = min(float(asked), _LONGEST_PAUSE) if asked.isdecimal() else None
            raise _Retry(
                Words(f"it answered with status {status}", f"回應的狀態碼是 {status}"), pause
            )


def _completions_url(given: str) -> httpx.URL:
    remedy = InputError(
        Words(
            "The language model needs a web address, such as http://localhost:11434/v1.",
            "語言模型的位址必須是網址，例如 http://localhost:11434/v1。",
            ("llm_url",),
        )
    )
    try:
        url = httpx.URL(given)
    except httpx.InvalidURL:
        raise remedy from None
    if url.scheme not in ("http", "https") or not url.host:
        raise remedy
    path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return url.copy_with(path=f"{path}/chat/completions")

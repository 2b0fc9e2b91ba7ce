"""An OpenAI-compatible server: one request for a completion, and what its refusals mean."""

from __future__ import annotations

import logging
import os
import re
import threading
from collections.abc import Set
from typing import Any

import httpx
from pydantic import BaseModel, Field, ValidationError

from pipeline.errors import InputError
from pipeline.readers.llm.limits import Limits
from pipeline.words import NOTHING, Words, joined

# Not OPENAI_API_KEY: that one should not be sent to whichever endpoint is named.
KEY_VARIABLE = "TEXTBOOK_QA_API_KEY"

_LOOPBACK = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
_LONGEST_MESSAGE = 300
_DISPENSABLE = re.compile("max_tokens|temperature|logprobs|response_format")
# Where a server refuses a request without naming a field, it is tried without each of these.
_SUSPECTS = ({"response_format"}, {"logprobs"}, {"response_format", "logprobs"})
_BAD_REQUEST = (400, 422)
_MAY_NAME_A_FIELD = (*_BAD_REQUEST, 403, 500, 501)
_log = logging.getLogger(__name__)


class Failure(Exception):
    """A request that brought no completion. `reason` is a whole sentence."""

    def __init__(self, reason: Words, *, passing: bool = True, pause: float | None = None) -> None:
        self.reason, self.passing, self.pause = reason, passing, pause


class _Message(BaseModel):
    content: str | None = None


class Completion(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: Any = None


class _Body(BaseModel):
    choices: list[Completion] = Field(min_length=1)


class Server:
    """Threads may share it. It remembers the fields that the model does not take."""

    def __init__(self, url: str, model: str, limits: Limits) -> None:
        self._url, self._model, self._timeout = _completions_url(url), model, limits.timeout
        self.address = f"{self._url.host}:{self._url.port}{self._url.path}"
        self._key = _key()
        self._tls = httpx.create_ssl_context()  # slow to make, so not for each request
        self._refused: frozenset[str] = frozenset()
        self._places = threading.Semaphore(limits.requests)
        self._one_place = threading.Semaphore() if limits.requests > 1 else self._places

    def complete(self, request: dict[str, Any]) -> Completion:
        response = self._negotiate({"model": self._model, **request})
        if not response.is_success:
            raise self._refusal(response)
        try:
            return _Body.model_validate_json(response.content).choices[0]
        except ValidationError:
            what = Words("Its reply was not a chat completion.", "回應的格式不對。")
            raise Failure(joined([what, self._quoted(response)], " ", "")) from None

    def _negotiate(self, request: dict[str, Any]) -> httpx.Response:
        """Send it again without each field that is refused, while there is one to give up."""
        refused, suspects = self._refused, iter(_SUSPECTS)
        tried: list[frozenset[str]] = []
        without: frozenset[str] | None = refused
        while without is not None:
            tried.append(without)
            response = self._post(_adapted(request, without))
            if response.is_success:
                self._refused |= without
            if response.status_code not in _MAY_NAME_A_FIELD:
                break
            if (named := _DISPENSABLE.search(_complaint(response))) and named[0] not in without:
                refused, without = refused | {named[0]}, without | {named[0]}
            elif response.status_code in _BAD_REQUEST and not named:
                without = next((refused | s for s in suspects if refused | s not in tried), None)
            else:
                break
        return response

    def _post(self, request: dict[str, Any]) -> httpx.Response:
        host, seconds = self._url.host, f"{self._timeout:g}"
        try:
            with self._places:
                return httpx.post(
                    self._url,
                    json=request,
                    headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                    timeout=self._timeout,
                    verify=self._tls,
                    # A proxy would take a local model's questions off the machine.
                    trust_env=host not in _LOOPBACK,
                )
        except httpx.TimeoutException:
            self._go_one_at_a_time()
            raise Failure(
                Words(
                    f"It did not reply in {seconds} s.",
                    f"沒有在 {seconds} 秒內回應。",
                    ("llm_timeout",),
                )
            ) from None
        except httpx.HTTPError:
            raise Failure(
                Words(f"{host} could not be reached.", f"連不上 {host}。", ("llm_url",))
            ) from None

    def _go_one_at_a_time(self) -> None:
        """A server that takes requests in turn spends each one's time on those before it."""
        if self._places is not self._one_place:
            self._places = self._one_place
            _log.warning(
                Words(
                    "The language model did not reply in time, so questions now go one at a time.",
                    "語言模型沒有及時回應，接下來改為一次只送一題。",
                    ("llm_timeout", "llm_requests"),
                )
            )

    def _refusal(self, response: httpx.Response) -> Exception:
        status, host, path = response.status_code, self._url.host, self._url.path

        def told(english: str, chinese: str) -> Words:
            return joined([Words(english, chinese), self._quoted(response)], " ", "")

        if status in (401, 403):
            return InputError(
                told(f"{host} refused us ({status}).", f"{host} 拒絕了要求（{status}）。"),
                remedy=Words(f"Set {KEY_VARIABLE}.", f"請設定 {KEY_VARIABLE}。"),
            )
        if status == 404 or response.is_redirect:
            return InputError(
                told(
                    f"{host} does not serve {self._model} at {path} ({status}).",
                    f"{host} 的 {path} 沒有提供 {self._model}（{status}）。",
                ),
                remedy=Words(
                    "Check the address, which usually ends in /v1, and the model's name.",
                    "請檢查網址（通常以 /v1 結尾）與模型的名稱。",
                    ("llm_url", "llm_model"),
                ),
            )
        asked = response.headers.get("Retry-After", "")
        return Failure(
            told(f"It answered with status {status}.", f"回應的狀態碼是 {status}。"),
            passing=status not in _BAD_REQUEST,
            pause=float(asked) if asked.isdecimal() else None,
        )

    def _quoted(self, response: httpx.Response) -> Words:
        """The server's own words, which may repeat the key or hold a terminal's codes."""
        said = str(_error(response).get("message") or response.text)
        said = said.replace(self._key, "***") if self._key else said
        said = "".join(filter(str.isprintable, " ".join(said.split())))[:_LONGEST_MESSAGE]
        return Words(f'The server says: "{said}"', f"伺服器表示：「{said}」") if said else NOTHING


def _adapted(request: dict[str, Any], refused: Set[str]) -> dict[str, Any]:
    kept = {name: v for name, v in request.items() if name.removeprefix("top_") not in refused}
    if "max_tokens" in refused:
        kept["max_completion_tokens"] = request["max_tokens"]
    return kept


def _error(response: httpx.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    match body:
        case {"error": dict(error)} | [{"error": dict(error)}]:
            return error
        case {"error": str(message)} | {"message": str(message)} | {"detail": str(message)}:
            return {"message": message}
    return {}


def _complaint(response: httpx.Response) -> str:
    error = _error(response)
    return f"{error.get('param')} {error.get('message') or response.text}"


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(
            Words(
                f"{KEY_VARIABLE} holds characters that no API key has.",
                f"{KEY_VARIABLE} 含有 API 金鑰不會有的字元。",
            )
        )
    return key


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

"""Chinese Wikipedia over its API: slowly, with bounded retries, and each reply only once."""

from __future__ import annotations

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx
import wikipediaapi
from filelock import FileLock

from pipeline.corpus.wikipedia.article import Article, article_url
from pipeline.corpus.wikipedia.wikitext.page import is_back_matter
from pipeline.errors import InputError, TextbookQAError
from pipeline.files import write_text
from pipeline.words import Words, verbatim

VARIANTS = ("zh-tw", "zh-cn")

# Wikimedia allows 200 requests a minute to a client that gives a contact, and 10 to any other.
_PAUSE_SECONDS = 1.0
_ANONYMOUS_PAUSE_SECONDS = 6.5
_ADDRESS = re.compile(r"\S@\S+\.\w|https?://\S+\.\w")
_ATTEMPTS = 4
_LONGEST_WAIT_SECONDS = 60
_CACHE_SECONDS = 30 * 24 * 3600
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error", "cirrussearch-")


class _Refusal(Exception):
    def __init__(self, reason: Words, *, passing: bool, retry_after: str = "") -> None:
        super().__init__(reason)
        self.reason, self.passing = reason, passing
        self.wait = int(retry_after) if retry_after.isdecimal() else 0


class WikipediaClient:
    def __init__(
        self,
        variant: str,
        cache: Path,
        *,
        contact: str = "",
        transport: httpx.BaseTransport | None = None,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        if not (contact.isascii() and contact.isprintable()):
            raise InputError(
                Words(
                    f"The contact {contact!r} must be an e-mail or web address in ASCII.",
                    f"聯絡方式「{contact}」必須是只含 ASCII 字元的電子郵件或網址。",
                    ("contact",),
                )
            )
        self._variant, self._cache, self._sleep = variant, cache, sleep
        self.is_identified = _ADDRESS.search(contact) is not None
        self._pause = _PAUSE_SECONDS if self.is_identified else _ANONYMOUS_PAUSE_SECONDS
        about = "; ".join(filter(None, ["evidence for school exams", contact.strip()]))
        self._wiki = wikipediaapi.Wikipedia(
            user_agent=f"textbook-qa/{version('textbook-qa')} ({about})",
            language="zh",
            variant=variant,
            # Without converttitles, a title in the other script comes back as missing.
            extra_api_params={"converttitles": 1, "maxlag": 5},
            # The library's retries obey Retry-After without limit, and miss errors in HTTP 200.
            max_retries=0,
            timeout=30.0,
            transport=transport,  # Only an explicit None makes it obey HTTPS_PROXY.
            event_hooks={"response": [_check_reply]},
        )

    def search(self, topic: str) -> str | None:
        """The title of the article that best matches, if any does."""
        return self._cached(
            "search", topic, lambda: next(iter(self._wiki.search(topic, limit=1).pages), None)
        )

    def article(self, title: str) -> Article | None:
        """None if Wikipedia has no such article. Redirects are followed."""
        if "|" in title:  # No title holds one, and the API would read two titles.
            return None
        fields = self._cached("article", title, lambda: self._download(title))
        return Article(*fields) if fields else None

    def _download(self, title: str) -> list[str] | None:
        page = self._wiki.page(title)
        summary = page.summary
        if not page.exists():
            return None
        text = "\n".join(filter(None, [summary, *_section_texts(page.sections)]))
        return [str(page.pageid), page.title, article_url(page.title), text]

    def _cached(self, kind: str, subject: str, request: Callable[[], Any]) -> Any:
        name = hashlib.sha256(ascii((kind, self._variant, subject)).encode()).hexdigest()
        path = self._cache / f"{name[:32]}.json"
        with suppress(FileNotFoundError, ValueError):
            if time.time() - path.stat().st_mtime < _CACHE_SECONDS:
                return json.loads(path.read_bytes())
        reply = self._retrying(subject, request)
        write_text(path, json.dumps(reply))
        return reply

    @contextmanager
    def _turn(self, pause: float) -> Iterator[None]:
        """Wait until `pause` after the last request, whichever of the user's runs made it."""
        last = self._cache / "last-request"
        with FileLock(last.with_suffix(".lock")):
            with suppress(FileNotFoundError):
                since = max(time.time() - last.stat().st_mtime, 0)
                self._sleep(max(pause - since, 0))
            try:
                yield
            finally:
                last.touch()

    def _retrying(self, subject: str, request: Callable[[], Any]) -> Any:
        pause = self._pause
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                with self._turn(pause):
                    return request()
            except _Refusal as error:
                refusal = error
            except wikipediaapi.WikipediaException as error:
                cause = error.__cause__ or error
                refusal = _Refusal(
                    Words(f"no connection: {cause}", f"無法連線：{cause}"), passing=True
                )
            except (KeyError, TypeError):
                refusal = _Refusal(
                    Words("a reply of an unknown form", "回應的格式不明"), passing=False
                )
            if not refusal.passing or refusal.wait > _LONGEST_WAIT_SECONDS:
                break
            pause = max(self._pause, refusal.wait, 2**attempt)
        wait, why = refusal.wait, refusal.reason
        when = Words(f"in {wait} seconds", f"{wait} 秒後") if wait else Words("later", "稍後")
        raise TextbookQAError(
            Words(
                f"Wikipedia did not answer for {subject} ({why}).",
                f"維基百科沒有回應「{subject}」的查詢（{why.chinese}）。",
            ),
            remedy=Words(
                f"Run the same command {when}: it goes on from here. If a proxy is needed, set "
                "HTTPS_PROXY.",
                f"請{when.chinese}再執行一次，會從這裡接續。"
                "如果需要代理伺服器，請設定 HTTPS_PROXY。",
            ),
        )


def _check_reply(response: httpx.Response) -> None:
    """The library would report an error inside HTTP 200 as a search without results."""
    status, retry_after = response.status_code, response.headers.get("Retry-After", "")
    if status != httpx.codes.OK:
        passing = status == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error
        raise _Refusal(verbatim(f"HTTP {status}"), passing=passing, retry_after=retry_after)
    try:
        reply = json.loads(response.read())
    except ValueError:
        raise _Refusal(Words("a reply that is not JSON", "回應不是 JSON"), passing=True) from None
    if "error" in reply:
        code = str(reply["error"]["code"])
        passing = code.startswith(_PASSING_ERRORS)
        raise _Refusal(
            Words(f"API error {code}", f"API 錯誤 {code}"), passing=passing, retry_after=retry_after
        )
    if not any(name in reply["query"] for name in ("search", "pages")):
        raise _Refusal(Words("a reply without results", "回應中沒有結果"), passing=False)


def _section_texts(sections: Iterable[wikipediaapi.WikipediaPageSection]) -> Iterator[str]:
    for section in sections:
        if not is_back_matter(section.title):
            yield section.text.strip()
            yield from _section_texts(section.sections)

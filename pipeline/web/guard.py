"""Refuses other sites' requests and oversized bodies, before any handler sees them."""

from __future__ import annotations

import socket
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipeline.documents.limits import FILE_BYTES, MEGABYTE
from pipeline.web.wording import reply
from pipeline.words import Words

_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True, slots=True)
class Limits:
    """The most bytes in one request."""

    textbooks: int = FILE_BYTES
    other: int = 50 * MEGABYTE


DEFAULT_LIMITS = Limits()


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


class Guard:
    def __init__(self, app: ASGIApp, host: str, limits: Limits) -> None:
        self._app, self._host, self._limits = app, host.lower(), limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        limit = self._limits.textbooks if scope["path"] == "/api/textbooks" else self._limits.other
        try:
            self._check(scope, limit)
        except HTTPException as refusal:
            response = reply(Request(scope), {"error": refusal.detail}, refusal.status_code)
            return await response(scope, receive, send_with_headers)
        return await self._app(scope, _counting(receive, limit), send_with_headers)

    def _check(self, scope: Scope, limit: int) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            raise HTTPException(
                403, Words("Use the address that the server printed.", "請使用伺服器顯示的網址。")
            )
        ours = f"http://{host}"
        # A link on another site may lead to the page, but to nothing else.
        follows_link = scope["path"] == "/" and headers.get("sec-fetch-mode") == "navigate"
        site = "none" if follows_link else headers.get("sec-fetch-site", "none")
        if headers.get("origin", ours).lower() != ours or site not in ("same-origin", "none"):
            raise HTTPException(
                403, Words("Requests from other sites are refused.", "不接受來自其他網站的要求。")
            )
        declared = headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > limit:
            raise _too_large(limit)

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, so strange names are out."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if is_loopback(name) or is_loopback(self._host):
            return is_loopback(name)
        return name in (self._host, socket.gethostname().lower()) or _is_address(name)


def _counting(receive: Receive, limit: int) -> Receive:
    """A chunked body declares no length, so its bytes are counted as they come."""
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise _too_large(limit)
        return message

    return counted


def _too_large(limit: int) -> HTTPException:
    most = f"{limit / MEGABYTE:g} MB"
    return HTTPException(
        413,
        Words(
            f"The upload is over the limit of {most}; split it.",
            f"上傳的內容超過 {most} 的上限，請分批上傳。",
        ),
    )


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True

"""Admits only those who know the token, on a server that other computers can reach."""

from __future__ import annotations

import secrets

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from pipeline.web.wording import reply
from pipeline.words import Words

_NEEDED = Words(
    "Open the whole address that the server printed, with its token. "
    "The token changes each time that the server starts.",
    "請開啟程式啟動時顯示的完整網址（包含 token）。每次啟動，token 都會更換。",
)


def new_token() -> str:
    return secrets.token_urlsafe(24)


class TokenCheck:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        instead = self._instead(Request(scope)) if scope["type"] == "http" else None
        await (instead or self._app)(scope, receive, send)

    def _instead(self, request: Request) -> Response | None:
        # A browser shares cookies between ports, and each server has a token of its own.
        cookie, is_page = f"textbook-qa-{request.url.port or 80}", request.scope["path"] == "/"
        in_address = self._is_right(request.query_params.get("token", ""))
        if in_address and is_page:
            # The cookie takes over, and the token leaves the address bar.
            entry = RedirectResponse("/", 303)
            entry.set_cookie(cookie, self._token, httponly=True, samesite="lax")
            return entry
        in_header = request.headers.get("authorization", "").partition(" ")[2]
        if in_address or any(map(self._is_right, (in_header, request.cookies.get(cookie, "")))):
            return None
        if is_page:
            return PlainTextResponse(f"{_NEEDED.chinese}\n{_NEEDED}\n", 403)
        return reply(request, {"error": _NEEDED}, 403)

    def _is_right(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self._token.encode())

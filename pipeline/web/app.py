"""The web application: the page, its API, and one shape for every error."""

from __future__ import annotations

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from pipeline import __version__
from pipeline.errors import InputError, TextbookQAError, from_the_system
from pipeline.templating import TEMPLATES
from pipeline.web.guard import DEFAULT_LIMITS, Guard, Limits, is_loopback
from pipeline.web.jobs import UNEXPECTED, BusyError
from pipeline.web.routes import papers, questions, textbooks, work, worksheet
from pipeline.web.service import Service
from pipeline.web.tokens import TokenCheck, new_token
from pipeline.web.wording import reply
from pipeline.web.work.store import NotFoundError
from pipeline.words import Words

_STATIC = Path(__file__).parent / "static"
_VIEW_STYLES = ("answers.css", "check.css")
_STATUSES = {NotFoundError: 404, InputError: 400, BusyError: 429, TextbookQAError: 500}


def create_app(
    service: Service, host: str = "127.0.0.1", limits: Limits = DEFAULT_LIMITS
) -> FastAPI:
    """`host` is the address listened on. Unless it is loopback, `state.token` is required."""
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="textbook-qa", version=__version__, docs_url=None, redoc_url=None)
    app.state.service, app.state.token = service, "" if is_loopback(host) else new_token()
    if app.state.token:
        app.add_middleware(TokenCheck, token=app.state.token)
    app.add_middleware(Guard, host=host, limits=limits)
    for kind in (TextbookQAError, HTTPException, RequestValidationError, OSError, Exception):
        app.add_exception_handler(kind, _explain)
    for routes in (textbooks, questions, papers, work, worksheet):
        app.include_router(routes.router)

    @app.get("/views.css", include_in_schema=False)
    def style() -> Response:
        sheets = ((TEMPLATES / name).read_bytes() for name in _VIEW_STYLES)
        return Response(b"".join(sheets), media_type="text/css")

    # Some Windows registries call .js plain text, and a browser then refuses to run it.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    return app


def _explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, OSError):
        error = from_the_system(error, named=False)
    match error:
        case TextbookQAError():
            words = error.words
            status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
        case HTTPException(detail=Words() as words, status_code=status):
            pass
        case HTTPException(detail=detail, status_code=status):
            words = Words(detail, f"無法處理這個要求（狀態碼 {status}）。")
        case RequestValidationError():
            first, status = error.errors()[0], 400
            field = ".".join(map(str, first["loc"]))
            words = Words(f"{field}: {first['msg']}.", f"送出的內容有誤（{field}）。")
        case _:
            words, status = UNEXPECTED, 500
    response = reply(request, {"error": words}, status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response

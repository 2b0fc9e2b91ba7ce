"""The web application: the page, its API, and one shape for every error."""

from __future__ import annotations

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from pipeline import __version__
from pipeline.errors import InputError, TextbookQAError, from_the_system
from pipeline.templating import TEMPLATES
from pipeline.web.api import router
from pipeline.web.guard import DEFAULT_LIMITS, Guard, Limits
from pipeline.web.jobs import BusyError
from pipeline.web.service import Service

_STATIC = Path(__file__).parent / "static"


def create_app(
    service: Service, host: str = "127.0.0.1", limits: Limits = DEFAULT_LIMITS
) -> FastAPI:
    """`host` is the address that the server listens on."""
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="textbook-qa", version=__version__, docs_url=None, redoc_url=None)
    app.state.service = service
    app.add_middleware(Guard, host=host, limits=limits)
    for kind in (TextbookQAError, HTTPException, RequestValidationError, OSError):
        app.add_exception_handler(kind, _explain)
    app.include_router(router)

    @app.get("/answers.css", include_in_schema=False)
    def style() -> FileResponse:
        return FileResponse(TEMPLATES / "answers.css")

    # Some Windows registries call .js plain text, and a browser then refuses to run it.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    return app


def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}."}, 400)
    if isinstance(error, OSError):
        error = from_the_system(error, named=False)
    status = 400 if isinstance(error, InputError) else 429 if isinstance(error, BusyError) else 500
    return JSONResponse({"error": str(error)}, status)

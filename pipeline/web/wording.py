"""Replies in the language that a request asks for."""

from __future__ import annotations

from collections.abc import Mapping

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse

from pipeline.words import Language, Words

LANGUAGES = {"en": Language.ENGLISH, "zh": Language.CHINESE}


def language_of(request: HTTPConnection) -> Language:
    return LANGUAGES.get(request.query_params.get("language", ""), Language.ENGLISH)


def reply(request: HTTPConnection, body: object, status: int = 200) -> JSONResponse:
    return JSONResponse(_worded(body, request.query_params.get("language", "en")), status)


def _worded(value: object, language: str) -> object:
    """The page asks for "both", so that it can change language with a message on show."""
    match value:
        case Words() if language == "both":
            return {"en": str(value), "zh": value.chinese, "settings": value.settings}
        case Words():
            return value.chinese if language == "zh" else str(value)
        case Mapping():
            return {name: _worded(member, language) for name, member in value.items()}
        case list() | tuple():
            return [_worded(member, language) for member in value]
    return value

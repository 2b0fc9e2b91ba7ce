"""textbook-qa serve: the local page and its JSON API."""

from __future__ import annotations

import argparse
import hashlib
import logging
import os
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.cli.options import add_reader_options, configuration_from
from pipeline.cli.values import at_least
from pipeline.engine import Engine
from pipeline.errors import InputError
from pipeline.files import cache_folder

if TYPE_CHECKING:
    from pipeline.web.library import Library

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--index", type=Path, metavar="DIR", help="answer from this index too; it is never changed")
    add("--host", default="127.0.0.1", help="default: 127.0.0.1, which is this computer only")
    add("--port", type=at_least(0), default=8000, help="0 takes a free one (default: 8000)")
    add("--no-browser", action="store_true", help="do not open the page")
    add_reader_options(parser)


def run(arguments: argparse.Namespace) -> None:
    import uvicorn

    from pipeline.web.app import create_app
    from pipeline.web.guard import is_loopback
    from pipeline.web.service import Service

    with _listen(arguments.host, arguments.port) as listener:
        library = _open_library(arguments.index)
        service = Service(Engine(configuration_from(arguments)), library)
        app = create_app(service, arguments.host)
        config = uvicorn.Config(app, log_level="error", ws="none", timeout_graceful_shutdown=3)
        if not is_loopback(arguments.host):
            _log.warning("There is no password: whoever can reach this port can use the page.")
        address = _address(listener)
        print(f"The page is at {address} (Ctrl-C stops it).", flush=True)
        if not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        try:
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])
        finally:
            service.stop()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port} ({reason}); choose another --port or --host."
        ) from None


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _open_library(given: Path | None) -> Library:
    """Each given index has uploads of its own, so that two subjects do not mix."""
    from pipeline.index.opened import Index
    from pipeline.web.library import Library

    name = "own"
    if given:
        Index(given).close()  # A wrong folder is reported now, not at the first question.
        name = hashlib.sha256(os.fsencode(given.resolve())).hexdigest()[:16]
    folder = cache_folder("page") / name
    _log.info("Uploaded textbooks are kept in %s.", folder)
    library = Library(folder, given)
    try:
        library.mend(_log.debug)
    except InputError as error:
        raise InputError(f"{error} To start again with no uploads, delete {folder}.") from None
    return library

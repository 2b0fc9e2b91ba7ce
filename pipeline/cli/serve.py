"""textbook-qa serve: the local page and its JSON API."""

from __future__ import annotations

import argparse
import logging
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from pipeline.cli import demo
from pipeline.cli.language_model_options import add_language_model_options
from pipeline.cli.options import add_reader_options, configuration_from
from pipeline.cli.values import at_least
from pipeline.engine import Engine
from pipeline.errors import InputError
from pipeline.words import Words

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--index", type=Path, metavar="DIR", help="answer from this index too; it is never changed")
    add("--host", default="127.0.0.1", help="default: 127.0.0.1, which is this computer only")
    add("--port", type=at_least(0), default=8000, help="0 takes a free one (default: 8000)")
    add("--no-browser", action="store_true", help="do not open the page")
    add_reader_options(parser)
    add_language_model_options(parser)


def run(arguments: argparse.Namespace) -> None:
    import uvicorn

    from pipeline.web.app import create_app
    from pipeline.web.service import Demo, Service

    with _listen(arguments.host, arguments.port) as listener:
        # Naming a language model only offers it: each request says whether to escalate.
        offered = arguments.escalate or bool(arguments.llm_url)
        engine = Engine(configuration_from(arguments, escalate=offered))
        service = Service.open(engine, Demo(demo.LESSONS, demo.EXAM))
        app = create_app(service, arguments.host)
        config = uvicorn.Config(app, log_level="error", ws="none", timeout_graceful_shutdown=3)
        address = _address(listener) + (f"?token={app.state.token}" if app.state.token else "")
        print(f"The page is at {address} (Ctrl-C stops it).", flush=True)
        if app.state.token:
            _log.warning(
                Words(
                    "Other computers use that address with this one's name or IP address in it. "
                    "Whoever has the token can read and change all the saved work.",
                    "其他電腦請把網址中的主機換成這台電腦的名稱或 IP 位址。"
                    "持有 token 的人都能讀取和修改所有儲存的資料。",
                )
            )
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
            Words(
                f"Cannot listen on {host}, port {port} ({reason}).",
                f"無法使用 {host} 的連接埠 {port}（{reason}）。",
            ),
            remedy=Words("Choose another.", "請改用別的。", ("port", "host")),
        ) from None


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"

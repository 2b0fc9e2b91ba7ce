"""A stand-in for the Hugging Face hub, on loopback. Files come by a redirect, as they do there."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

LISTING = "/api/datasets/wikimedia/wikipedia/tree/main/20231101.zh"
FILES = "/datasets/wikimedia/wikipedia/resolve/main/20231101.zh/"


class Hub(HTTPServer):
    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files = dict(files)
        self.listing = [{"type": "file", "path": "20231101.zh/README.md", "size": 1}] + [
            {
                "type": "file",
                "path": f"20231101.zh/{name}",
                "size": len(data),
                "lfs": {"oid": hashlib.sha256(data).hexdigest(), "size": len(data)},
            }
            for name, data in files.items()
        ]
        self.downloads = []
        """The name and the first byte of each."""
        self.obeys_ranges = True
        self.allowance = []
        """How many bytes each download gets before the line drops. Later ones get them all."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        if self.path == LISTING:
            self._reply(200, json.dumps(hub.listing).encode())
        elif self.path.startswith(FILES):
            self._reply(302, b"", Location=f"{hub.address}/cdn/{self.path.removeprefix(FILES)}")
        elif (name := self.path.removeprefix("/cdn/")) in hub.files:
            start = int(self.headers["Range"].strip("bytes=-")) if hub.obeys_ranges else 0
            hub.downloads.append((name, start))
            sent = hub.allowance.pop(0) if hub.allowance else None
            self._reply(206 if hub.obeys_ranges else 200, hub.files[name][start:], sent)
        else:
            self._reply(404, b"")

    def _reply(self, status, body, sent=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


@contextmanager
def serving(files):
    with Hub(files) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()

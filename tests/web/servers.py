"""A real server on a free loopback port, and a little material for it."""

import socket
import threading
import time
from contextlib import contextmanager
from functools import cache

import httpx
import uvicorn

from pipeline.cli import demo
from pipeline.configuration import Configuration
from pipeline.engine import Engine
from pipeline.web.app import create_app
from pipeline.web.bookcase import Bookcase
from pipeline.web.guard import DEFAULT_LIMITS
from pipeline.web.library import Library
from pipeline.web.service import Demo, Service
from pipeline.web.work.store import Store

RIVERS = [
    "臺灣的河川大多短而急，夏季水量比較多。",
    "濁水溪是臺灣最長的河川。它從合歡山向西流入海峽。",
    "曾文水庫供應嘉南平原的灌溉用水。",
]
FORTS = ["荷蘭人在安平興建熱蘭遮城。", "西班牙人在淡水興建聖多明哥城。"]
LONGEST_RIVER = {
    "id": "1",
    "question": "臺灣最長的河川是哪一條？",
    "options": ["淡水河", "濁水溪", "高屏溪", "大甲溪"],
}
FORT_BUILDER = {
    "id": "2",
    "question": "熱蘭遮城是誰興建的？",
    "options": ["日本人", "英國人", "荷蘭人", "法國人"],
}


@cache
def _engine(**settings):
    return Engine(Configuration(**{"reader": "lexical"} | settings))


@contextmanager
def serving(folder, given=None, *, host="127.0.0.1", port=0, limits=DEFAULT_LIMITS, **settings):
    """Yield a client. `host` is only what the application is told; the socket is loopback."""
    library = Library(folder, given)
    library.refresh(lambda step: None)
    store = Store(folder / "work.sqlite3")
    service = Service(_engine(**settings), Bookcase(library), store, Demo(demo.LESSONS, demo.EXAM))
    app = create_app(service, host, limits)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", port)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                client.token = app.state.token
                yield client
        finally:
            server.should_exit = True
            thread.join()
            service.stop()


def upload(client, books, **params):
    files = [("files", (name, "\n\n".join(text).encode())) for name, text in books.items()]
    return client.post("/api/textbooks", files=files, params=params)


def answers(client, *questions):
    response = client.post("/api/answers", json={"questions": questions})
    assert response.status_code == 200, response.text
    return response.json()["answers"]


def book_names(client):
    return [book["name"] for book in client.get("/api/textbooks").json()["textbooks"]]


def add_exam(client, files, **fields):
    """Save an exam as the page does, and give its path."""
    sent = [
        ("files", (name, text.encode() if isinstance(text, str) else text))
        for name, text in files.items()
    ]
    job = ended(client, client.post("/api/work", files=sent, data=fields))
    assert job["state"] == "done", job
    return f"/api/work/{job['exam']}"


def ended(client, started):
    while (job := client.get(f"/api/jobs/{started.json()['job']}").json())["state"] == "running":
        time.sleep(0.01)
    return job


class HeldReader:
    """Reads nothing until it is released, so that a test can act in the middle of a job."""

    def __init__(self):
        self.release = threading.Event()

    def score(self, question, candidates, evidence):
        assert self.release.wait(60)
        return [float(candidate in evidence[0]) for candidate in candidates]

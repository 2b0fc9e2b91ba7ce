import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import uvicorn

from pipeline.cli import main
from pipeline.web import app
from tests.web.servers import FORT_BUILDER, FORTS, RIVERS, answers, book_names, upload

SERVE = ["serve", "--reader", "lexical", "--no-browser"]


def test_it_serves_an_index_on_loopback_until_interrupted_and_needs_no_cache(demo_index, tmp_path):
    script = Path(__file__).parents[2] / "run_pipeline.py"
    with subprocess.Popen(
        [sys.executable, script, *SERVE, "--port", "0", "--index", demo_index],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TEXTBOOK_QA_CACHE": str(tmp_path / "cache")},
        # A shell's background jobs inherit an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                upload(client, {"河川.txt": RIVERS})
                shutil.rmtree(tmp_path / "cache")
                assert answers(client, FORT_BUILDER)[0]["answer"] == "C"
                assert book_names(client) == ["河川.txt"]
                assert upload(client, {"城堡.txt": FORTS}).status_code == 200
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()


def test_it_prints_its_token_and_takes_a_language_model(monkeypatch, capsys):
    started = []
    monkeypatch.setattr(app, "is_loopback", lambda host: False)
    monkeypatch.setattr(uvicorn.Server, "run", lambda server, _: started.append(server.config.app))
    model = ["--llm-url", "http://127.0.0.1/v1", "--llm-model", "small"]
    assert main([*SERVE, "--port", "0", *model]) == 0
    [state] = [each.state for each in started]
    assert re.search(r"/\?token=([\w-]{32}) ", capsys.readouterr().out)[1] == state.token
    assert state.service.engine.configuration.language_model == "small"


def test_a_taken_port_and_a_missing_index_are_explained(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main([*SERVE, "--port", str(taken.getsockname()[1])]) == 2
    assert "Choose another. (See --port" in capsys.readouterr().err
    assert main([*SERVE, "--port", "0", "--index", str(tmp_path / "none")]) == 2
    assert "There is no index" in capsys.readouterr().err

"""A local cluster of two workers under the real command, with some of its processes killed."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from pipeline.cli import demo, main
from pipeline.cluster.host import suited_workers
from pipeline.readers.lexical import LexicalReader
from tests.builders import read_jsonl, write_jsonl

QUESTIONS = [
    question | {"id": f"{copy}-{question['id']}"}
    for copy in range(4)
    for question in read_jsonl(demo.EXAM)
]


@pytest.fixture(scope="module")
def command(tmp_path_factory, demo_index):
    exam = write_jsonl(tmp_path_factory.mktemp("exam") / "exam.jsonl", QUESTIONS)
    return ["answer", str(exam), "--index", str(demo_index), "--reader", "lexical"]


@pytest.fixture(scope="module")
def expected(tmp_path_factory, command):
    output = tmp_path_factory.mktemp("alone") / "out.jsonl"
    assert main([*command, "-o", str(output)]) == 0
    return output.read_bytes()


@contextmanager
def under_way(command, output):
    """The driver and its descendants, once some answers have been written."""
    local = ["-o", str(output), "--cluster", "local", "--workers", "2"]
    with subprocess.Popen(
        [sys.executable, "run_pipeline.py", *command, *local],
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        # A shell starts its background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as driver:
        while not any(part.stat().st_size for part in output.parent.glob(".*.part.*")):
            assert driver.poll() is None, driver.stderr.read()
            time.sleep(0.005)
        descendants = psutil.Process(driver.pid).children(recursive=True)
        yield driver, descendants
        assert not re.search("distributed|Traceback|Warning|Task", driver.stderr.read())
    deadline = time.monotonic() + 20
    while left := [one for one in descendants if is_alive(one)]:
        assert time.monotonic() < deadline, left
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_it_listens_on_loopback_and_outlives_a_worker(command, expected, tmp_path):
    output = tmp_path / "out.jsonl"
    with under_way(command, output) as (driver, descendants):
        workers = [one for one in descendants if "spawn_main" in " ".join(one.cmdline())]
        assert len(workers) == 2
        sockets = [
            s for one in [psutil.Process(driver.pid), *descendants] for s in one.net_connections()
        ]
        max(workers, key=lambda one: one.cpu_times().user).kill()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert driver.returncode == 0
    assert output.read_bytes() == expected


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_driver_leaves_no_process_and_resumes(
    command, expected, scheduler, tmp_path, capsys, monkeypatch, stop, status
):
    output = tmp_path / "out.jsonl"
    with under_way(command, output) as (driver, _):
        os.killpg(driver.pid, stop)
    assert driver.returncode == status and not output.exists()
    read, room = [], LexicalReader.room
    monkeypatch.setattr(LexicalReader, "room", lambda *given: read.append(1) or room(*given))
    elsewhere = ["--cluster", scheduler.address] * (stop == signal.SIGINT)
    assert main([*command, "-o", str(output), *elsewhere]) == 0
    kept = int(re.search(r"Resuming: (\d+)", capsys.readouterr().err)[1])
    assert len(read) == (0 if elsewhere else len(QUESTIONS) - kept)
    assert output.read_bytes() == expected
    assert list(tmp_path.iterdir()) == [output]


def test_workers_suit_the_cores_and_the_memory():
    assert [suited_workers(16, gigabytes * 10**9) for gigabytes in (0, 4, 64)] == [1, 4, 16]

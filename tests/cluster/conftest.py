import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import pipeline


def dask(*arguments, folder):
    """As an administrator starts it: elsewhere than the driver, and on loopback here."""
    settings = {
        "PYTHONPATH": str(Path(pipeline.__file__).parents[1]),
        "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0",
        "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
        "DASK_TEMPORARY_DIRECTORY": str(folder),
    }
    local = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", "address.json"]
    with (folder / "log").open("a") as log:
        return subprocess.Popen(command, cwd=folder, env=os.environ | settings, stderr=log)


class Scheduler:
    def __init__(self, folder):
        self.folder, self.processes = folder, [dask("scheduler", "--port", "0", folder=folder)]
        file = folder / "address.json"
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.processes[0].poll() is None, (folder / "log").read_text()
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def add_workers(self):
        options = ["--nworkers", "2", "--nthreads", "2", "--memory-limit", "0"]
        self.processes.append(dask("worker", *options, folder=self.folder))
        while (self.folder / "log").read_text().count("Registered to") < 2:
            assert self.processes[-1].poll() is None, (self.folder / "log").read_text()
            time.sleep(0.05)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            if process.poll() is None:
                children = psutil.Process(process.pid).children()
                process.kill()
                process.wait()
                psutil.wait_procs(children, timeout=1)


@pytest.fixture(scope="session")
def scheduler(tmp_path_factory, private_cache):
    """With two workers of two threads each."""
    with Scheduler(tmp_path_factory.mktemp("dask")) as running:
        running.add_workers()
        yield running


@pytest.fixture
def bare_scheduler(tmp_path_factory):
    with Scheduler(tmp_path_factory.mktemp("dask")) as running:
        yield running

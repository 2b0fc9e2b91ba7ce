"""The program that runs a local cluster until its standard input ends.

Its arguments are the number of workers, or 0, and a folder for Dask's files, which it deletes.
It prints one line of JSON: the scheduler's address, and the credentials that it asks for.
"""

from __future__ import annotations

import json
import multiprocessing
import os
import shutil
import sys
import threading

_LOOPBACK = "127.0.0.1"
_BYTES_A_WORKER = 700_000_000
_SETTINGS = {
    # A fork of a process with a JVM hangs.
    "distributed.worker.multiprocessing-method": "spawn",
    # Dask always serves HTTP, and without a password.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # Each death costs a restart, and a batch that is given up is tried again in parts.
    "distributed.scheduler.allowed-failures": 1,
    # These take CPU from the workers, for a dashboard and for stored data that we do not have.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.scheduler.active-memory-manager.start": False,
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    # Heaps of their own leave a worker's threads with gaps that only grow.
    "distributed.nanny.pre-spawn-environ.MALLOC_ARENA_MAX": 1,
}


def suited_workers(cores: int, free_bytes: int) -> int:
    """One for each core, as far as memory holds them beside the driver."""
    return max(1, min(cores, free_bytes // _BYTES_A_WORKER - 1))


def main(workers: int, scratch: str) -> None:
    # Read by its number, since a new process closes `sys.stdin` and would wait for its lock.
    lifeline = threading.Thread(target=_end_with, args=(sys.stdin.fileno(), scratch), daemon=True)
    lifeline.start()

    import dask.config
    import psutil
    from dask.system import CPU_COUNT
    from distributed import LocalCluster, Security
    from distributed.system import MEMORY_LIMIT

    dask.config.set(_SETTINGS | {"temporary-directory": scratch})
    # Without credentials, every user of this machine could run code as ours.
    security = Security.temporary()
    cluster = LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=True,
        host=_LOOPBACK,
        security=security,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
        memory_limit=0,
    )
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as driver:
        # Nobody reads the pipe after this line, so a worker that printed to it would block.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        entry = [cluster.scheduler_address, security.tls_client_cert, security.tls_client_key]
        print(json.dumps(entry), file=driver)
    free = min(psutil.virtual_memory().available, MEMORY_LIMIT)
    cluster.scale(workers or suited_workers(CPU_COUNT, free))
    lifeline.join()


def _end_with(lifeline: int, scratch: str) -> None:
    """Workers hold nothing that is not kept elsewhere, so they need no orderly end."""
    os.read(lifeline, 1)
    multiprocessing.set_executable(os.devnull)  # or a nanny would replace its worker
    children = multiprocessing.active_children()
    for child in children:
        child.kill()
    for child in children:
        child.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])

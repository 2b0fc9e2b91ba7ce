"""A cluster on this machine, for as long as one job takes.

It is a program of its own. Started from ours, Dask would run a user's script again in each worker,
change our environment and logging, and share our interpreter lock and our Ctrl-C.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TYPE_CHECKING

from pipeline.cluster import host
from pipeline.errors import TextbookQAError
from pipeline.words import Words

if TYPE_CHECKING:
    from distributed import Security


@contextmanager
def local_cluster(workers: int | None) -> Iterator[Callable[[], tuple[str, Security]]]:
    """Start it, and give a function that waits for its address and credentials."""
    scratch = tempfile.mkdtemp(prefix="textbook-qa-")
    with (
        tempfile.TemporaryFile() as log,
        # Its input is a pipe that only we hold, which ends even if we are killed.
        subprocess.Popen(
            [sys.executable, "-P", "-m", host.__name__, str(workers or 0), scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,
        ) as process,
    ):
        assert process.stdout
        yield partial(_entrance, process.stdout, log)


def _entrance(printed: IO[bytes], log: IO[bytes]) -> tuple[str, Security]:
    from distributed import Security

    if not (line := printed.readline()):
        log.seek(0)
        cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise TextbookQAError(
            Words(f"The local cluster did not start ({cause}).", f"本機叢集無法啟動（{cause}）。"),
            remedy=Words("Run without a cluster.", "請改為不使用叢集。", ("cluster",)),
        )
    address, certificate, key = json.loads(line)
    return address, Security(
        require_encryption=True,
        tls_ca_file=certificate,
        tls_client_cert=certificate,
        tls_client_key=key,
    )

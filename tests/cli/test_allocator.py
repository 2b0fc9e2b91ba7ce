import platform
import subprocess
import sys

import pytest

_THREADS_THEN_HEAPS = """
import ctypes, threading
from pipeline.cli import main

main(["info", "--index", "no-such-index"])
together = threading.Barrier(4)

def allocate():
    held = bytearray(10_000)
    together.wait()

threads = [threading.Thread(target=allocate) for _ in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has such heaps")
def test_the_threads_of_a_command_share_one_heap():
    done = subprocess.run(
        [sys.executable, "-c", _THREADS_THEN_HEAPS], capture_output=True, text=True, check=True
    )
    assert done.stderr.count("Arena ") == 1

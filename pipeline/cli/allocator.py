"""Keeps the memory of a long run level."""

from __future__ import annotations

import ctypes
import platform
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before any thread starts, or glibc will have settled the number of heaps.

    glibc gives each thread a heap, and none reuses what another has freed. As cached terms pass
    from one to the next, the gaps grow by about 15 MB in a thousand questions.
    """
    # Without glibc, `libc_ver` searches the whole interpreter for one.
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)

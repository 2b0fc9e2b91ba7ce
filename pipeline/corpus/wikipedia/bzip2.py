"""A bzip2 file block by block, from any block on.

Unpacking is a quarter of the work on a dump, and `bz2` can only start at a file's beginning, so a
resumed build would repeat it. Blocks stand alone, but start at any bit, each with a 48-bit mark.
"""

from __future__ import annotations

import bz2
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

_BLOCK, _END = 0x314159265359, 0x177245385090
_MARK_BITS, _CHECKSUM_BITS = 48, 32
# From one stream's end to the next one's first block: mark, checksum, padding and header.
_SEAM_BITS = _MARK_BITS + _CHECKSUM_BITS + 7 + 32
_WINDOW_BYTES = 2 << 20  # A block packs to under 1 MB.


def blocks(file: IO[bytes], offset: int) -> Iterator[tuple[int, bytes]]:
    """Each block from `offset` on, unpacked, with the offset at which to find it again."""
    while True:
        file.seek(offset)
        window = file.read(_WINDOW_BYTES)
        marks = sorted(_marks(window))
        for (start, mark), (stop, _) in pairwise(marks):
            if mark == _BLOCK:
                yield offset + start // 8, _unpacked(window, start, stop)
            elif stop - start > _SEAM_BITS:
                raise OSError("a block has lost its mark")
        if len(window) < _WINDOW_BYTES and marks and marks[-1][1] == _END:
            return
        if len(marks) < 2:
            raise EOFError("a block has no end")
        offset += marks[-1][0] // 8


def _marks(data: bytes) -> Iterator[tuple[int, int]]:
    for mark in (_BLOCK, _END):
        for shift in range(8):
            whole_bytes = (mark << (8 - shift)).to_bytes(7)[1:6]
            at = 0
            while (at := data.find(whole_bytes, at + 1)) > 0:
                start = (at - 1) * 8 + shift
                if _bits(data, start, start + _MARK_BITS) == mark:
                    yield start, mark


def _unpacked(data: bytes, start: int, stop: int) -> bytes:
    """As a stream of this one block, whose checksum is then the block's own."""
    checksum = _bits(data, start + _MARK_BITS, start + _MARK_BITS + _CHECKSUM_BITS)
    stream = (_bits(data, start, stop) << _MARK_BITS | _END) << _CHECKSUM_BITS | checksum
    length = stop - start + _MARK_BITS + _CHECKSUM_BITS
    try:
        return bz2.decompress(b"BZh9" + (stream << (-length % 8)).to_bytes((length + 7) // 8))
    except ValueError as error:
        raise EOFError(error) from None


def _bits(data: bytes, start: int, stop: int) -> int:
    covering = int.from_bytes(data[start // 8 : (stop + 7) // 8])
    return (covering >> (-stop % 8)) & ((1 << (stop - start)) - 1)

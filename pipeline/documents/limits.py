"""The sizes beyond which a file is refused, each set well above real use."""

from __future__ import annotations

from pathlib import Path

from pipeline.errors import InputError

MEGABYTE = 1_000_000
FILE_BYTES = 300 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
PDF_PAGES = 2_000
TABLE_CELLS = 10_000_000
QUESTION_CHARACTERS = 20_000


def check_file(path: Path) -> None:
    """Refuse a missing, empty or oversized file without reading it."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name the files in it.")
    if not path.exists():
        raise InputError(f"{path} does not exist; check the path.")
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file; save its content to one first.")
    size = path.stat().st_size
    if size == 0:
        raise InputError(f"{path} is empty; check that it was saved.")
    if size > FILE_BYTES:
        raise InputError(
            f"{path} is {size // MEGABYTE} MB and the limit is {FILE_BYTES // MEGABYTE} MB; "
            "split it."
        )


def check_unpacked(path: Path, size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(
            f"{path} unpacks to {size // MEGABYTE} MB and the limit is "
            f"{UNPACKED_BYTES // MEGABYTE} MB; split it."
        )

"""Files that appear only once they are complete, and the folder for caches."""

from __future__ import annotations

import json
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pipeline.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place if the block succeeds."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the name of a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{secrets.token_hex(4)}.part{path.suffix}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def json_lines(records: Iterable[object]) -> Iterator[str]:
    return (json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def refuse_to_overwrite(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output and output.resolve() in (path.resolve() for path in inputs if path):
        raise InputError(f"{output} is an input and would be overwritten; give -o another name.")


def cache_folder(name: str) -> Path:
    """A folder in the user's cache, or under TEXTBOOK_QA_CACHE when that is set."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("TEXTBOOK_QA_CACHE") or user_cache_path("textbook-qa")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder

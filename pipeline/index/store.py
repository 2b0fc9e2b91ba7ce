"""The folders of an index: who may write there, what is whole, and what is left over."""

from __future__ import annotations

import os
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pipeline.errors import InputError
from pipeline.index.manifest import (
    MARKER,
    NAME,
    PART_FOLDER,
    DamagedIndexError,
    Manifest,
    Part,
    read_manifest,
)
from pipeline.records import Source

T = TypeVar("T")

_LOCK = ".build.lock"
_DAMAGE_NOTE = "damaged"
_LITTER = {".DS_Store", "Thumbs.db", ".gitkeep"}
_QUICK_CHECK_BYTES = 64 << 20
_CHECKSUM_BYTES = 8


@contextmanager
def building(folder: Path, *, wait: bool) -> Iterator[None]:
    """Hold the right to build in `folder`, and sweep it before and after."""
    from filelock import FileLock, Timeout

    is_new = not folder.exists()
    _claim(folder)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise InputError(
            f"Another build is writing to {folder}. Wait for it to finish, then try again."
        ) from None
    try:
        _sweep(folder)
        yield
    finally:
        _sweep(folder)
        if is_new and not (folder / NAME).exists():
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()


def with_latest(folder: Path, use: Callable[[Manifest], T]) -> T:
    """Call `use`, and again if a build replaced the parts after their names were read."""
    manifest = read_manifest(folder)
    while True:
        try:
            return use(manifest)
        except DamagedIndexError:
            tried, manifest = manifest, read_manifest(folder)
            if manifest == tried:
                raise


def new_part_folder(folder: Path, source: Source, base: Part | None) -> Path:
    """An unpublished folder that starts as `base`. Lucene never alters a file, so links do."""
    target = folder / f"{source}-{secrets.token_hex(6)}"
    target.mkdir()
    if base is not None:
        for name in base.sizes:
            try:
                os.link(folder / base.folder / name, target / name)
            except OSError:  # FAT and some network drives have no links.
                shutil.copyfile(folder / base.folder / name, target / name)
    return target


def check_part(folder: Path, part: Part, *, thorough: bool = False) -> None:
    """Raise DamagedIndexError unless the part is whole. Only `thorough` reads large files."""
    location = folder / part.folder
    suspected = (location / _DAMAGE_NOTE).exists()
    budget = _QUICK_CHECK_BYTES
    for name, size in sorted(part.sizes.items(), key=lambda entry: entry[1]):
        path = location / name
        budget -= size
        try:
            if path.stat().st_size != size:
                raise DamagedIndexError(folder, f"{part.folder}/{name} has the wrong size")
            if (thorough or suspected or budget >= 0) and not _checksum_holds(path, size):
                suspect(folder, part)
                raise DamagedIndexError(folder, f"{part.folder}/{name} fails its checksum")
        except FileNotFoundError:
            raise DamagedIndexError(folder, f"{part.folder}/{name} is missing") from None
    if suspected:
        with suppress(OSError):
            (location / _DAMAGE_NOTE).unlink()


def suspect(folder: Path, part: Part) -> None:
    """Make later checks thorough, so that the next build sees damage deep in a large file."""
    with suppress(OSError):
        (folder / part.folder / _DAMAGE_NOTE).touch()


def _checksum_holds(path: Path, size: int) -> bool:
    # Every Lucene file ends with the CRC-32 of all that comes before.
    checksum, left = 0, size - _CHECKSUM_BYTES
    with path.open("rb") as stream:
        while block := stream.read(min(left, 1 << 20)):
            checksum, left = zlib.crc32(block, checksum), left - len(block)
        return checksum == int.from_bytes(stream.read())


def _claim(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; give --index a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    names = {entry.name for entry in folder.iterdir()} - _LITTER
    if names and MARKER not in names:
        try:
            read_manifest(folder)  # Copying with `cp index/* other` leaves the marker behind.
        except InputError:
            raise InputError(
                f"{folder} holds other files and is not an index that this textbook-qa can "
                "update, so it was left alone. Give --index a new or empty folder."
            ) from None
    (folder / MARKER).touch()


def _sweep(folder: Path) -> None:
    """Remove what failed builds left, and parts that were replaced. Open readers keep theirs."""
    try:
        manifest = read_manifest(folder)
    except InputError:
        if (folder / NAME).exists():
            return
        manifest = Manifest({})
    published = {part.folder for part in manifest.parts.values()}
    for entry in folder.iterdir():
        if PART_FOLDER.fullmatch(entry.name) and entry.name not in published:
            # Windows cannot remove an open file; a later build will.
            shutil.rmtree(entry, ignore_errors=True)
        elif entry.match(".manifest.*.part.json"):
            entry.unlink(missing_ok=True)

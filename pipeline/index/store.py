"""The folders of an index: who may write there, what is whole, and what is left over."""

from __future__ import annotations

import os
import secrets
import shutil
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pipeline.errors import InputError
from pipeline.index.lucene.jvm import settle
from pipeline.index.manifest import (
    MARKER,
    NAME,
    PART_FOLDER,
    DamagedIndexError,
    IndexedFile,
    Manifest,
    Part,
    read_manifest,
)
from pipeline.records import Source
from pipeline.words import Words, verbatim

T = TypeVar("T")

_LOCK = ".build.lock"
_DAMAGE_NOTE = "damaged"
_UNFINISHED_NOTE = "unfinished"
_NOTES = (_DAMAGE_NOTE, _UNFINISHED_NOTE)
_LITTER = {".DS_Store", "Thumbs.db", ".gitkeep"}
_QUICK_CHECK_BYTES = 64 << 20
_CHECKSUM_BYTES = 8


@contextmanager
def building(folder: Path, rebuilt: Collection[Source], *, wait: bool) -> Iterator[None]:
    """Hold the right to build these sources in `folder`, and sweep it before and after."""
    from filelock import FileLock, Timeout

    is_new = not folder.exists()
    _claim(folder)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise InputError(
            Words(f"Another build is writing to {folder}.", f"另一項工作正在寫入 {folder}。"),
            remedy=Words("Wait for it to finish, then try again.", "請等它完成後再試一次。"),
        ) from None
    try:
        unlisted = _unlisted_parts(folder)
        _refuse_to_drop(folder, unlisted, rebuilt)
        try:
            _sweep(folder, unlisted)
            yield
        finally:
            settle()  # Lucene would make a folder again after its removal.
            _sweep(folder, unlisted)
            if is_new and not (folder / NAME).exists() and not unfinished_parts(folder):
                shutil.rmtree(folder, ignore_errors=True)
    finally:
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


def part_in(location: Path, files: Iterable[IndexedFile]) -> Part:
    """The part that Lucene has written in this folder."""
    written = (
        path for path in location.iterdir() if path.name not in _NOTES and path.name not in _LITTER
    )
    return Part(location.name, {path.name: path.stat().st_size for path in written}, tuple(files))


def mark_unfinished(location: Path) -> None:
    """Keep this unpublished part from being swept away: a later build can go on with it."""
    (location / _UNFINISHED_NOTE).touch()


def unfinished_parts(folder: Path, source: Source | None = None) -> list[Path]:
    return sorted(note.parent for note in folder.glob(f"{source or '*'}-*/{_UNFINISHED_NOTE}"))


def check_part(folder: Path, part: Part, *, thorough: bool = False) -> None:
    """Raise DamagedIndexError unless the part is whole. Only `thorough` reads large files."""
    location = folder / part.folder
    suspected = (location / _DAMAGE_NOTE).exists()
    budget = _QUICK_CHECK_BYTES
    for name, size in sorted(part.sizes.items(), key=lambda entry: entry[1]):
        path, shown = location / name, f"{part.folder}/{name}"
        budget -= size
        try:
            if path.stat().st_size != size:
                raise DamagedIndexError(
                    folder, Words(f"{shown} has the wrong size", f"{shown} 的大小不對")
                )
            if (thorough or suspected or budget >= 0) and not _checksum_holds(path, size):
                suspect(folder, part)
                raise DamagedIndexError(
                    folder, Words(f"{shown} fails its checksum", f"{shown} 的檢查碼不符")
                )
        except FileNotFoundError:
            raise DamagedIndexError(
                folder, Words(f"{shown} is missing", f"{shown} 不見了")
            ) from None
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
    remedy = Words("Name a new or empty folder.", "請指定新的或空的資料夾。", ("index",))
    if folder.exists() and not folder.is_dir():
        raise InputError(Words("This is a file.", "這是檔案。"), verbatim(folder), remedy)
    folder.mkdir(parents=True, exist_ok=True)
    names = {entry.name for entry in folder.iterdir()} - _LITTER - {_LOCK}
    if MARKER not in names and not all(map(PART_FOLDER.fullmatch, names)):
        try:
            read_manifest(folder)  # Copying with `cp index/* other` leaves the marker behind.
        except InputError:
            what = Words(
                "This holds other files and is not an index that this textbook-qa can update, so "
                "it was left alone.",
                "裡面有其他檔案，不是這個 textbook-qa 能更新的索引，因此沒有更動。",
            )
            raise InputError(what, verbatim(folder), remedy) from None
    (folder / MARKER).touch()


def _unlisted_parts(folder: Path) -> set[str]:
    """The finished parts of an index that has lost its manifest. They may be hours of work."""
    try:
        read_manifest(folder)
    except DamagedIndexError:
        parts = {file.parent for file in folder.glob("*/segments_*")} - set(
            unfinished_parts(folder)
        )
        return {part.name for part in parts if PART_FOLDER.fullmatch(part.name)}
    return set()


def _refuse_to_drop(folder: Path, unlisted: set[str], rebuilt: Collection[Source]) -> None:
    for name in sorted(unlisted):
        if name.partition("-")[0] not in rebuilt:
            raise InputError(
                Words(
                    f"The index's {NAME} is lost or damaged, and this build would drop its part "
                    f"{name}. Nothing was changed.",
                    f"索引的 {NAME} 已遺失或損壞，這次建立會丟掉 {name}，因此沒有更動。",
                ),
                verbatim(folder),
                Words(
                    f"Name all its sources, or put {NAME} back, or delete that part.",
                    f"請指定所有的來源、放回 {NAME}，或自行刪除那個部分。",
                    ("textbooks", "wikipedia"),
                ),
            )


def _sweep(folder: Path, unlisted: set[str]) -> None:
    """Remove what failed builds left, and parts that were replaced. Open readers keep theirs."""
    try:
        published = {part.folder for part in read_manifest(folder).parts.values()}
    except DamagedIndexError:
        published = unlisted
    for entry in folder.iterdir():
        if entry.name in published:
            (entry / _UNFINISHED_NOTE).unlink(missing_ok=True)
        elif PART_FOLDER.fullmatch(entry.name) and not (entry / _UNFINISHED_NOTE).exists():
            # Windows cannot remove an open file; a later build will.
            shutil.rmtree(entry, ignore_errors=True)
        elif entry.match(".manifest.*.part.json"):
            entry.unlink(missing_ok=True)

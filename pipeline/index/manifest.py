"""The file that says what an index holds. Replacing it is what publishes a build."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pipeline.errors import InputError, newer_format
from pipeline.files import write_text
from pipeline.records import Source
from pipeline.words import Words, verbatim

NAME = "manifest.json"
MARKER = ".textbook-qa-index"
"""Claims the folder from the start of its first build, and when its manifest is lost."""
PART_FOLDER = re.compile(r"(?:textbook|wikipedia)-[0-9a-f]{12}")
FORMAT = "textbook-qa index"
VERSION = 1
"""Covers the rows and their terms too: folding or cutting words in a new way changes it."""


class DamagedIndexError(InputError):
    def __init__(self, folder: Path, reason: Words) -> None:
        super().__init__(
            Words(f"The index is damaged ({reason}).", f"索引已損壞（{reason.chinese}）。"),
            verbatim(folder),
            Words(
                "Build it again with all its sources.", "請用所有的來源重新建立。", command="index"
            ),
        )
        self.reason = reason


@dataclass(frozen=True, slots=True)
class IndexedFile:
    """One source file and what it gave."""

    path: str
    stamp: str
    """Its size and times, which spare reading a large file to see that it has not changed."""
    sha256: str
    key: str
    """Marks its rows. It covers everything that decides which passages the file gives."""
    digest: str
    """Of those passages."""
    documents: int
    passages: int
    notes: tuple[Words, ...]


@dataclass(frozen=True, slots=True)
class Part:
    """The Lucene index of one source. Its folder is never changed once it is published."""

    folder: str
    sizes: Mapping[str, int]
    """Of the files in the folder."""
    files: tuple[IndexedFile, ...]

    @property
    def passages(self) -> int:
        return sum(file.passages for file in self.files)

    @property
    def documents(self) -> int:
        return sum(file.documents for file in self.files)


@dataclass(frozen=True, slots=True)
class Manifest:
    parts: Mapping[Source, Part]

    @property
    def fingerprint(self) -> str:
        digests = {source: [f.digest for f in part.files] for source, part in self.parts.items()}
        return _checksum(digests)


def read_manifest(folder: Path) -> Manifest:
    claimed = (folder / MARKER).exists()
    try:
        fields = json.loads((folder / NAME).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        if claimed:
            raise DamagedIndexError(
                folder,
                Words(
                    "no build has finished, or its manifest is lost", "從未建立完成，或目錄檔遺失"
                ),
            ) from None
        raise InputError(
            Words(f"There is no index in {folder}.", f"{folder} 裡沒有索引。"),
            remedy=Words("Build one from textbooks.", "請先用課本建立索引。", command="index"),
        ) from None
    except ValueError:
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        if claimed:
            raise DamagedIndexError(folder, Words(f"{NAME} cannot be read", f"無法讀取 {NAME}"))
        raise InputError(
            Words(
                f"This is not an index: its {NAME} is something else's.",
                f"這不是索引：裡面的 {NAME} 屬於別的程式。",
            ),
            verbatim(folder),
        )
    version = fields.get("version")
    if isinstance(version, int) and version > VERSION:
        raise newer_format(folder)
    try:
        if version != VERSION or fields["checksum"] != _checksum(fields["parts"]):
            raise ValueError
        parts = {Source(name): _part(part) for name, part in fields["parts"].items()}
        return Manifest(dict(sorted(parts.items())))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise DamagedIndexError(
            folder, Words(f"{NAME} has been altered", f"{NAME} 被改動過")
        ) from None


def indexed_paths(folder: Path, only: Source | None = None) -> list[Path]:
    """The files that an index was built from; none if there is no sound index to say."""
    try:
        parts = read_manifest(folder).parts.items()
    except InputError:
        return []
    return [Path(f.path) for source, part in parts if only in (None, source) for f in part.files]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    parts = {source: _part_to_json(part) for source, part in manifest.parts.items()}
    fields = {"format": FORMAT, "version": VERSION, "checksum": _checksum(parts), "parts": parts}
    write_text(folder / NAME, json.dumps(fields, indent=1) + "\n")


def file_from(fields: dict[str, Any]) -> IndexedFile:
    return IndexedFile(**{**fields, "notes": tuple(map(_note, fields["notes"]))})


def file_to_json(file: IndexedFile) -> dict[str, Any]:
    return asdict(file) | {"notes": [[note, note.chinese, note.settings] for note in file.notes]}


def _part(fields: dict[str, Any]) -> Part:
    if not PART_FOLDER.fullmatch(fields["folder"]):
        raise ValueError
    return Part(fields["folder"], fields["sizes"], tuple(map(file_from, fields["files"])))


def _part_to_json(part: Part) -> dict[str, Any]:
    files = list(map(file_to_json, part.files))
    return {"folder": part.folder, "sizes": part.sizes, "files": files}


def _note(stored: str | list[Any]) -> Words:
    if isinstance(stored, str):  # Release 0.1 kept the English alone.
        return verbatim(stored)
    english, chinese, settings = stored
    return Words(english, chinese, tuple(settings))


def _checksum(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()

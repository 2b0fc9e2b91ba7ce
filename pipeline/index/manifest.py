"""The file that says what an index holds. Replacing it is what publishes a build."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pipeline.errors import InputError
from pipeline.files import write_text
from pipeline.records import Source

NAME = "manifest.json"
MARKER = ".textbook-qa-index"
"""Claims the folder from the start of its first build, and when its manifest is lost."""
PART_FOLDER = re.compile(r"(?:textbook|wikipedia)-[0-9a-f]{12}")
FORMAT = "textbook-qa index"
VERSION = 1
"""Covers the rows and their terms too: folding or cutting words in a new way changes it."""


class DamagedIndexError(InputError):
    def __init__(self, folder: Path, reason: str) -> None:
        super().__init__(
            f"The index in {folder} is damaged ({reason}). "
            "Run `textbook-qa index` again with all its sources."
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
    notes: tuple[str, ...]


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
    remedy = f"Build one with `textbook-qa index --textbooks PATH --index {folder}`."
    claimed = (folder / MARKER).exists()
    try:
        fields = json.loads((folder / NAME).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        if claimed:
            raise DamagedIndexError(
                folder, "no build has finished, or its manifest is lost"
            ) from None
        raise InputError(f"There is no index in {folder}. {remedy}") from None
    except ValueError:
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        if claimed:
            raise DamagedIndexError(folder, f"{NAME} cannot be read")
        raise InputError(f"{folder} is not an index: its {NAME} is something else's.")
    version = fields.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"The index in {folder} has the newer format {version}; this textbook-qa reads format "
            f"{VERSION}. Upgrade textbook-qa, or build an index in another folder."
        )
    try:
        if version != VERSION or fields["checksum"] != _checksum(fields["parts"]):
            raise ValueError
        parts = {Source(name): _part(part) for name, part in fields["parts"].items()}
        return Manifest(dict(sorted(parts.items())))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise DamagedIndexError(folder, f"{NAME} has been altered") from None


def indexed_paths(folder: Path) -> list[Path]:
    """The files that an index was built from; none if there is no sound index to say."""
    try:
        parts = read_manifest(folder).parts.values()
    except InputError:
        return []
    return [Path(file.path) for part in parts for file in part.files]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    parts = {source: asdict(part) for source, part in manifest.parts.items()}
    fields = {"format": FORMAT, "version": VERSION, "checksum": _checksum(parts), "parts": parts}
    write_text(folder / NAME, json.dumps(fields, indent=1) + "\n")


def _part(fields: dict[str, Any]) -> Part:
    if not PART_FOLDER.fullmatch(fields["folder"]):
        raise ValueError
    files = (IndexedFile(**{**file, "notes": tuple(file["notes"])}) for file in fields["files"])
    return Part(fields["folder"], fields["sizes"], tuple(files))


def _checksum(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()

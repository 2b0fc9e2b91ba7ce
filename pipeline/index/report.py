"""What a build did with each file."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from pipeline.index.inputs import warn_of_skipped
from pipeline.index.manifest import (
    Part,
)
from pipeline.records import Source
from pipeline.words import Words, joined, verbatim

log = logging.getLogger(__name__)


class Change(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    REMOVED = "removed"


@dataclass(frozen=True, slots=True)
class FileReport:
    source: Source
    path: Path
    change: Change
    documents: int
    passages: int
    notes: tuple[Words, ...]
    """What its reader guessed or left out."""


@dataclass(frozen=True, slots=True)
class BuildReport:
    files: tuple[FileReport, ...]
    skipped: tuple[Path, ...]
    """What the given folders hold that is not a source."""


def warn_of_omissions(report: BuildReport) -> None:
    """Log what a build left out or guessed."""
    warn_of_skipped(report.skipped)
    for file in report.files:
        if file.change in (Change.ADDED, Change.REPLACED):
            for note in file.notes:
                log.warning(joined([verbatim(file.path), note], ": ", "："))


def changes(
    source: Source, paths: Sequence[Path], old: Part | None, new: Part
) -> Iterator[FileReport]:
    before = old.files if old else ()
    old_keys, old_paths = {file.key for file in before}, {file.path for file in before}
    for path, file in zip(paths, new.files, strict=True):
        if file.key in old_keys:
            change = Change.UNCHANGED
        else:
            change = Change.REPLACED if file.path in old_paths else Change.ADDED
        yield FileReport(source, path, change, file.documents, file.passages, file.notes)
    new_keys, new_paths = {file.key for file in new.files}, {file.path for file in new.files}
    for file in before:
        if file.key not in new_keys and file.path not in new_paths:
            yield FileReport(
                source, Path(file.path), Change.REMOVED, file.documents, file.passages, ()
            )

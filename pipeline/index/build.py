"""Builds an index, or brings it up to date."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.errors import InputError, TextbookQAError
from pipeline.files import cache_folder
from pipeline.index import store
from pipeline.index.articles import add_articles
from pipeline.index.draft import open_draft
from pipeline.index.inputs import SourceFile, identify, list_files, location
from pipeline.index.lucene.jvm import LuceneError
from pipeline.index.manifest import (
    NAME,
    VERSION,
    DamagedIndexError,
    Manifest,
    Part,
    read_manifest,
    write_manifest,
)
from pipeline.index.report import BuildReport, FileReport, changes, warn_of_omissions
from pipeline.index.textbooks import add_lessons
from pipeline.progress import Status
from pipeline.records import Source
from pipeline.words import Words, verbatim

log = logging.getLogger(__name__)


def build_index(
    folder: Path,
    textbooks: Sequence[Path] = (),
    wikipedia: Sequence[Path] = (),
    *,
    encoding: str | None = None,
    status: Status = log.debug,
) -> BuildReport:
    """Make each source that is given hold exactly these files; leave the other as it is.

    The index changes all at once or not at all, and a build that was stopped is taken up where it
    was. `encoding` is that of the textbooks' text files.
    """
    given = {Source.TEXTBOOK: textbooks, Source.WIKIPEDIA: wikipedia}
    return _Build(folder, encoding, status).run(given, wait=False)


def cached_index(
    textbooks: Sequence[Path], wikipedia: Sequence[Path] = (), *, encoding: str | None = None
) -> Path:
    """The folder of an up-to-date index of these paths, kept in the user's cache."""
    given = {Source.TEXTBOOK: textbooks, Source.WIKIPEDIA: wikipedia}
    paths = [sorted({str(path.resolve()) for path in paths}) for paths in given.values()]
    name = hashlib.sha256(ascii((VERSION, paths, encoding)).encode()).hexdigest()[:16]
    folder = cache_folder("indexes") / name
    # The user did not choose this folder, so a second run waits its turn instead of failing.
    report = _Build(folder, encoding, log.debug).run(given, wait=True)
    warn_of_omissions(report)
    return folder


@dataclass(frozen=True, slots=True)
class _Build:
    folder: Path
    encoding: str | None
    status: Status

    def run(self, given: dict[Source, Sequence[Path]], *, wait: bool) -> BuildReport:
        listings = {source: list_files(source, paths) for source, paths in given.items() if paths}
        if not listings:
            raise InputError(
                Words("Nothing to index.", "沒有要建立索引的內容。"),
                remedy=Words(
                    "Give textbooks, Wikipedia files or both.",
                    "請提供課本、維基百科的檔案，或兩者。",
                    ("textbooks", "wikipedia"),
                ),
            )
        reports: list[FileReport] = []
        with store.building(self.folder, listings.keys(), wait=wait):
            before = self._sound_parts(listings.keys())
            parts = dict(before)
            for source, listing in listings.items():
                parts[source] = self._update(source, listing.files, before.get(source))
                reports += changes(source, listing.files, before.get(source), parts[source])
            if parts != before:
                write_manifest(self.folder, Manifest(parts))
        used = {file for listing in listings.values() for file in listing.files}
        skipped = (path for listing in listings.values() for path in listing.skipped)
        return BuildReport(
            tuple(reports),
            tuple(path for path in dict.fromkeys(skipped) if path not in used),
        )

    def _sound_parts(self, rebuilt: Iterable[Source]) -> dict[Source, Part]:
        try:
            parts = dict(read_manifest(self.folder).parts)
        except DamagedIndexError as error:
            if (self.folder / NAME).exists():
                _warn_of_damage(verbatim(self.folder), error)
            return {}
        for source, part in list(parts.items()):
            try:
                store.check_part(self.folder, part)
            except DamagedIndexError as error:
                if source not in rebuilt:
                    raise
                _warn_of_damage(Words(f"The {source} part", f"{source} 的部分"), error)
                del parts[source]
        return parts

    def _update(self, source: Source, paths: Sequence[Path], part: Part | None) -> Part:
        known = part.files if part else ()
        files = identify(source, paths, known, self.encoding, self.status)
        if part is None or {file.key for file in files} != {file.key for file in known}:
            try:
                part = self._write(source, files, part)
            except LuceneError as error:
                raise TextbookQAError(
                    Words(
                        f"Could not write the index in {self.folder} ({error}). "
                        "It is as it was before.",
                        f"無法寫入 {self.folder} 的索引（{error}），索引維持原狀。",
                    ),
                    remedy=Words(
                        "Check the disk's free space and try again.",
                        "請檢查磁碟的可用空間後再試一次。",
                    ),
                ) from None
        by_key = {file.key: file for file in part.files}
        indexed = (replace(by_key[f.key], path=location(f.path), stamp=f.stamp) for f in files)
        return replace(part, files=tuple(indexed))

    def _write(self, source: Source, files: Sequence[SourceFile], published: Part | None) -> Part:
        wanted = {file.key for file in files}
        with open_draft(self.folder, source, published, wanted) as draft:
            draft.keep_only(wanted)
            lacking = [file for file in files if draft.lacks(file)]
            if source is Source.TEXTBOOK:
                add_lessons(draft, lacking, self.encoding, self.status)
            else:
                add_articles(draft, lacking, self.status)
            self.status(Words(f"Writing the {source} index", "正在寫入索引"))
            return draft.finish()


def _warn_of_damage(part: Words, error: DamagedIndexError) -> None:
    log.warning(
        Words(
            f"{part} was damaged ({error.reason}); building it anew",
            f"{part.chinese}已損壞（{error.reason.chinese}），正在重新建立",
        )
    )

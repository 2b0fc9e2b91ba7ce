"""Builds an index, or brings it up to date."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.corpus.textbooks.reading import read_textbook
from pipeline.corpus.wikipedia.passages import read_wikipedia
from pipeline.errors import InputError, TextbookQAError
from pipeline.files import cache_folder
from pipeline.index import entries, store
from pipeline.index.inputs import SourceFile, identify, list_files, location
from pipeline.index.lucene.jvm import LuceneError
from pipeline.index.lucene.writer import LuceneWriter
from pipeline.index.manifest import (
    NAME,
    VERSION,
    DamagedIndexError,
    IndexedFile,
    Manifest,
    Part,
    read_manifest,
    write_manifest,
)
from pipeline.index.report import BuildReport, FileReport, changes, warn_of_omissions
from pipeline.progress import Status
from pipeline.records import Passage, Source
from pipeline.words import Words, joined, verbatim

log = logging.getLogger(__name__)

# Changing a lesson rewrites the segment that holds it, so textbooks keep theirs small.
_SEGMENT_MB = {Source.TEXTBOOK: 32.0, Source.WIKIPEDIA: 1024.0}
_PROGRESS_STEP = 2000


def build_index(
    folder: Path,
    textbooks: Sequence[Path] = (),
    wikipedia: Sequence[Path] = (),
    *,
    encoding: str | None = None,
    status: Status = log.debug,
) -> BuildReport:
    """Make each source that is given hold exactly these files; leave the other as it is.

    The index changes all at once or not at all. `encoding` is that of the textbooks' text files.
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

    def _update(self, source: Source, paths: Sequence[Path], old: Part | None) -> Part:
        known = {file.key: file for file in old.files} if old else {}
        files = identify(source, paths, list(known.values()), self.encoding, self.status)
        wanted = {file.key for file in files}
        if old is None or wanted != known.keys():
            base = old if wanted & known.keys() else None
            target = store.new_part_folder(self.folder, source, base)
            try:
                with LuceneWriter(target, _SEGMENT_MB[source]) as writer:
                    for key in known.keys() - wanted:
                        writer.delete(entries.file_key(key))
                    for file in files:
                        if file.key not in known:
                            known[file.key] = self._add(writer, source, file)
                    self.status(Words(f"Writing the {source} index", "正在寫入索引"))
                    writer.commit()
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
            old = Part(target.name, {f.name: f.stat().st_size for f in target.iterdir()}, ())
        indexed = (replace(known[f.key], path=location(f.path), stamp=f.stamp) for f in files)
        return replace(old, files=tuple(indexed))

    def _add(self, writer: LuceneWriter, source: Source, file: SourceFile) -> IndexedFile:
        reading = Words(f"Reading {file.path.name}", f"正在讀取 {file.path.name}")
        self.status(reading)
        notes: list[Words] = []
        digest = hashlib.sha256()
        documents = passages = 0
        for document in self._documents(source, file.path, notes):
            for row in entries.encode(document, entries.Origin(file.key, documents)):
                writer.add(row)
                digest.update(entries.content(row))
                passages += 1
                if passages % _PROGRESS_STEP == 0:
                    so_far = Words(f"{passages:,} passages", f"{passages:,} 段")
                    self.status(joined([reading, so_far], ": ", "："))
            documents += 1
        return IndexedFile(
            path=location(file.path),
            stamp=file.stamp,
            sha256=file.sha256,
            key=file.key,
            digest=digest.hexdigest(),
            documents=documents,
            passages=passages,
            notes=tuple(notes),
        )

    def _documents(self, source: Source, path: Path, notes: list[Words]) -> Iterator[list[Passage]]:
        if source is Source.WIKIPEDIA:
            yield from read_wikipedia(path, notes.append)
            return
        textbook = read_textbook(path, encoding=self.encoding)
        notes += textbook.notes
        lesson: list[Passage] = []
        for passage in textbook.passages:
            if lesson and (
                passage.document != lesson[-1].document or passage.number <= lesson[-1].number
            ):
                yield lesson
                lesson = []
            lesson.append(passage)
        if lesson:
            yield lesson


def _warn_of_damage(part: Words, error: DamagedIndexError) -> None:
    log.warning(
        Words(
            f"{part} was damaged ({error.reason}); building it anew",
            f"{part.chinese}已損壞（{error.reason.chinese}），正在重新建立",
        )
    )

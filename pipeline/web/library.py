"""The page's textbooks: uploads in an index of their own, beside an index that is only read."""

from __future__ import annotations

import filecmp
import json
import logging
import shutil
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from pipeline.corpus.textbooks.reading import TEXTBOOK_SUFFIXES
from pipeline.documents.scans.messages import ocr_reported_to
from pipeline.errors import InputError
from pipeline.files import copy_file, write_text
from pipeline.index.build import build_index
from pipeline.index.combined import CombinedIndex
from pipeline.index.manifest import NAME, read_manifest
from pipeline.index.opened import Index
from pipeline.progress import Status
from pipeline.records import Source
from pipeline.web.likeness import Sketch, sketches_by_file
from pipeline.web.uploads import Upload, about_uploads, with_names
from pipeline.words import Words, joined, verbatim

_log = logging.getLogger(__name__)
_LEFT_OUT = Words("Left out; add it again, or remove it.", "未列入；請重新加入，或將它移除。")


@dataclass(frozen=True, slots=True)
class Book:
    id: str
    name: str
    lessons: int
    passages: int
    notes: tuple[Words, ...]


@dataclass(frozen=True, slots=True)
class Holdings:
    textbooks: tuple[Book, ...]
    given: dict[Source, int]
    """The passages in each source of the index that the server was given."""


def _erase(upload: Upload) -> None:
    upload.path.unlink()


class Library:
    """Any thread may use it. A change takes effect all at once, or not at all."""

    def __init__(self, folder: Path, given: Path | None = None) -> None:
        self.folder, self._given = folder, given
        self._files, self._index = folder / "textbooks", folder / "index"
        self._incoming, self._catalogue = folder / "incoming", folder / "names.json"
        self._files.mkdir(parents=True, exist_ok=True)
        self._changing = FileLock(folder / "change.lock")
        self._forgetting = threading.Lock()
        self._unreadable: dict[Path, Words] = {}
        self._sketches: dict[str, Sketch] = {}

    def holdings(self) -> Holdings:
        with self._forgetting:
            names = self._names()
            parts = read_manifest(self._index).parts.values() if self._is_built() else ()

        def book(path: Path, lessons: int, passages: int, notes: Sequence[Words]) -> Book:
            shown = tuple(about_uploads(note, [path], names) for note in notes)
            return Book(path.stem, with_names(path.name, names), lessons, passages, shown)

        books = [book(path, 0, 0, [why]) for path, why in self._unreadable.items()]
        for file in (file for part in parts for file in part.files):
            books.append(book(Path(file.path), file.documents, file.passages, file.notes))
        given = read_manifest(self._given).parts if self._given else {}
        return Holdings(
            tuple(sorted(books, key=lambda book: book.name)),
            {source: part.passages for source, part in given.items()},
        )

    def fingerprints(self) -> list[str]:
        """Of the indexes that a snapshot would hold; none where there is nothing to answer from."""
        with self._forgetting:
            folders = (self._given, self._is_built() and self._index)
            return [read_manifest(folder).fingerprint for folder in folders if folder]

    def find(self, book: str) -> Upload | None:
        return next((self._upload(path) for path in self._stored() if path.stem == book), None)

    def sketches(self) -> dict[str, Sketch]:
        """Of each book's text, by its id, in the order in which they were added."""
        with self._forgetting:
            if not self._is_built():
                return {}
            files = read_manifest(self._index).parts[Source.TEXTBOOK].files
            if new := [file for file in files if file.digest not in self._sketches]:
                with Index(self._index) as index:
                    by_file = sketches_by_file(index, {Path(file.path).name for file in new})
                self._sketches |= {f.digest: by_file[Path(f.path).name] for f in new}
            digests = {Path(file.path).stem: file.digest for file in files}
            return {
                book: self._sketches[digests[book]] for book in self._names() if book in digests
            }

    @contextmanager
    def snapshot(self) -> Iterator[CombinedIndex]:
        """The textbooks as they are now. A later upload does not alter it."""
        with ExitStack() as stack:
            indexes = [stack.enter_context(Index(self._given))] if self._given else []
            with self._forgetting:
                if self._is_built():
                    indexes.append(stack.enter_context(Index(self._index)))
                names = self._names()
            if not indexes:
                raise InputError(
                    Words("There is no textbook to answer from.", "還沒有可以用來作答的課本。"),
                    remedy=Words("Add one first.", "請先加入課本。"),
                )
            yield CombinedIndex(indexes, lambda stored: with_names(stored, names))

    def add(
        self, uploads: Sequence[Upload], status: Status, dispose: Callable[[Upload], None] = _erase
    ) -> None:
        """Copy the files in. An earlier upload of the same name is given to `dispose`."""
        _check(uploads)
        with self._changing:
            # Whole copies come first, so that all that is left after the build is to rename them.
            new = {upload.path.name: self._incoming / upload.path.name for upload in uploads}
            try:
                for upload in uploads:
                    copy_file(upload.path, new[upload.path.name])
                self._keep_names(self._names() | {up.path.stem: up.name for up in uploads})
                stored = {path.name: path for path in self._stored()}
                self._build([*(stored | new).values()], status)
                for name, path in new.items():
                    if name in stored and not filecmp.cmp(path, stored[name], shallow=False):
                        dispose(self._upload(stored[name]))
                    path.replace(self._files / name)
            finally:
                shutil.rmtree(self._incoming, ignore_errors=True)

    def remove(self, book: str, status: Status, dispose: Callable[[Upload], None] = _erase) -> None:
        with self._changing:
            kept = [path for path in self._stored() if path.stem != book]
            self._build(kept, status)
            for path in set(self._stored()) - set(kept):
                dispose(self._upload(path))
            with self._forgetting:
                ids = {path.stem for path in kept}
                self._keep_names({id_: name for id_, name in self._names().items() if id_ in ids})

    def refresh(self, status: Status) -> None:
        """Make the index match the stored files, after a crash, damage or a new release."""
        with self._changing:
            self._build(self._stored(), status)
        for path, why in self._unreadable.items():
            _log.warning(joined([verbatim(with_names(path.name, self._names())), why], ": ", "："))

    def take_over(self, folder: Path) -> None:
        """Move in the uploads of another folder. Of two with one name, the later upload stays."""
        other = Library(folder)
        with self._changing, other._changing:
            self._keep_names(other._names() | self._names())
            for path in other._stored():
                ours = self._files / path.name
                if not ours.exists() or ours.stat().st_mtime < path.stat().st_mtime:
                    copy_file(path, ours)
                path.unlink()
        shutil.rmtree(folder, ignore_errors=True)

    def _build(self, paths: list[Path], status: Status) -> None:
        """A stored book that can no longer be read is left out, so that the others still work."""
        names = self._names()
        unreadable: dict[Path, Words] = {}

        def report(step: Words) -> None:
            status(about_uploads(step, paths, names))

        while readable := [path for path in paths if path not in unreadable]:
            try:
                with ocr_reported_to(report):
                    build_index(self._index, readable, status=report)
                break
            except InputError as error:
                culprit = next((p for p in readable if error.where.startswith(str(p))), None)
                if culprit is None or culprit.parent != self._files:
                    parts = (error.what, error.where, error.remedy)
                    raise InputError(*(about_uploads(p, paths, names) for p in parts)) from None
                unreadable[culprit] = joined([error.what, _LEFT_OUT], " ", "")
        else:
            with self._forgetting:
                (self._index / NAME).unlink(missing_ok=True)
                shutil.rmtree(self._index, ignore_errors=True)
        self._unreadable = unreadable

    def _upload(self, path: Path) -> Upload:
        return Upload(with_names(path.name, self._names()), path)

    def _is_built(self) -> bool:
        return (self._index / NAME).exists()

    def _stored(self) -> list[Path]:
        return [
            path
            for path in self._files.iterdir()
            if path.suffix in TEXTBOOK_SUFFIXES and not path.name.startswith(".")
        ]

    def _names(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._catalogue.read_bytes()))
        except (FileNotFoundError, TypeError, ValueError):
            return {}  # The books still work, and are listed by their ids.

    def _keep_names(self, names: dict[str, str]) -> None:
        write_text(self._catalogue, json.dumps(names, ensure_ascii=False, indent=1))


def _check(uploads: Sequence[Upload]) -> None:
    copies = Counter(upload.name for upload in uploads)
    kinds = ", ".join(sorted(TEXTBOOK_SUFFIXES))
    for upload in uploads:
        if copies[upload.name] > 1:
            raise InputError(
                Words("Two of the files have this name.", "有兩個檔案同名。"),
                verbatim(upload.name),
                Words("Rename one.", "請將其中一個改名。"),
            )
        if upload.path.suffix not in TEXTBOOK_SUFFIXES:
            raise InputError(
                Words("This cannot be read as a textbook.", "這種檔案無法當成課本讀取。"),
                verbatim(upload.name),
                Words(f"Save it as one of {kinds}.", f"請另存為這些格式之一：{kinds}。"),
            )

"""The page's textbooks: uploads in an index of their own, beside an index that is only read."""

from __future__ import annotations

import json
import shutil
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from pipeline.corpus.textbooks.reading import TEXTBOOK_SUFFIXES
from pipeline.errors import InputError
from pipeline.files import write_text
from pipeline.index.build import build_index
from pipeline.index.combined import CombinedIndex
from pipeline.index.manifest import NAME, read_manifest
from pipeline.index.opened import Index
from pipeline.records import Source
from pipeline.web.uploads import Upload, about_uploads, with_names

Progress = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Book:
    id: str
    name: str
    lessons: int
    passages: int
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Holdings:
    textbooks: tuple[Book, ...]
    given: dict[Source, int]
    """The passages in each source of the index that `--index` named."""


class Library:
    """Any thread may use it. A change takes effect all at once, or not at all."""

    def __init__(self, folder: Path, given: Path | None = None) -> None:
        self._given = given
        self._files, self._index = folder / "textbooks", folder / "index"
        self._catalogue = folder / "names.json"
        self._files.mkdir(parents=True, exist_ok=True)
        self._changing = FileLock(folder / "change.lock")
        self._forgetting = threading.Lock()

    def holdings(self) -> Holdings:
        with self._forgetting:
            names = self._names()
            parts = read_manifest(self._index).parts.values() if self._is_built() else ()
        books = []
        for file in (file for part in parts for file in part.files):
            stored = Path(file.path).name
            notes = tuple(with_names(note, names) for note in file.notes)
            name = with_names(stored, names)
            books.append(Book(Path(stored).stem, name, file.documents, file.passages, notes))
        given = read_manifest(self._given).parts if self._given else {}
        return Holdings(
            tuple(sorted(books, key=lambda book: book.name)),
            {source: part.passages for source, part in given.items()},
        )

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
                raise InputError("There is no textbook to answer from; add one first.")
            yield CombinedIndex(indexes, lambda stored: with_names(stored, names))

    def add(self, uploads: Sequence[Upload], progress: Progress) -> None:
        """Move the files in. Each replaces an earlier upload of the same name."""
        _check(uploads)
        with self._changing:
            self._keep_names(self._names() | {up.path.stem: up.name for up in uploads})
            stored = {path.name: path for path in self._stored()}
            self._build([*(stored | {up.path.name: up.path for up in uploads}).values()], progress)
            for upload in uploads:
                shutil.move(upload.path, self._files / upload.path.name)

    def remove(self, book: str, progress: Progress) -> None:
        with self._changing:
            kept = [path for path in self._stored() if path.stem != book]
            self._build(kept, progress)
            for path in set(self._stored()) - set(kept):
                path.unlink()
            with self._forgetting:
                names = self._names()
                self._keep_names({p.stem: names[p.stem] for p in kept if p.stem in names})

    def mend(self, progress: Progress) -> None:
        """Make the index match the stored files, after a crash, damage or a new release."""
        with self._changing:
            self._build(self._stored(), progress)

    def _build(self, paths: list[Path], progress: Progress) -> None:
        if not paths:
            with self._forgetting:
                (self._index / NAME).unlink(missing_ok=True)
                shutil.rmtree(self._index, ignore_errors=True)
            return
        names = self._names()
        try:
            build_index(self._index, paths, progress=lambda step: progress(with_names(step, names)))
        except InputError as error:
            uploads = [Upload(names.get(path.stem, path.name), path) for path in paths]
            raise InputError(about_uploads(str(error), uploads)) from None

    def _is_built(self) -> bool:
        return (self._index / NAME).exists()

    def _stored(self) -> list[Path]:
        return [path for path in self._files.iterdir() if path.suffix in TEXTBOOK_SUFFIXES]

    def _names(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._catalogue.read_bytes()))
        except (FileNotFoundError, TypeError, ValueError):
            return {}  # The books still work, and are listed by their ids.

    def _keep_names(self, names: dict[str, str]) -> None:
        write_text(self._catalogue, json.dumps(names, ensure_ascii=False, indent=1))


def _check(uploads: Sequence[Upload]) -> None:
    copies = Counter(upload.name for upload in uploads)
    for upload in uploads:
        if copies[upload.name] > 1:
            raise InputError(f"Two of the files are named {upload.name}; rename one.")
        if upload.path.suffix not in TEXTBOOK_SUFFIXES:
            raise InputError(
                f"{upload.name} cannot be read as a textbook; save it as one of "
                f"{', '.join(sorted(TEXTBOOK_SUFFIXES))}."
            )

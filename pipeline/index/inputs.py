"""Finds the source files of a build, and tells whether each has changed."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from pipeline.corpus.textbooks.reading import TEXTBOOK_SUFFIXES
from pipeline.corpus.wikipedia.passages import is_wikipedia_file
from pipeline.errors import InputError
from pipeline.index.manifest import MARKER, IndexedFile
from pipeline.records import Source


@dataclass(frozen=True, slots=True)
class Listing:
    files: tuple[Path, ...]
    skipped: tuple[Path, ...]
    """What the folders hold besides."""


@dataclass(frozen=True, slots=True)
class SourceFile:
    """The fields are those of IndexedFile."""

    path: Path
    stamp: str
    sha256: str
    key: str


def list_files(source: Source, paths: Sequence[Path]) -> Listing:
    """Each file once, in an order that does not depend on the order of `paths`."""
    files: dict[Path, Path] = {}
    skipped: list[Path] = []
    for path in paths:
        if path.is_dir():
            entries = list(_walk(path, frozenset()))
            found = [entry for entry in entries if _is_readable(source, entry)]
            if not found:
                raise InputError(f"{path} holds no {source} files. {_expected(source)}")
            skipped += sorted(set(entries) - set(found))
        elif path.is_file():
            found = [path]
        elif path.exists():
            raise InputError(f"{path} is not an ordinary file. Save its content to one first.")
        else:
            raise InputError(f"{path} does not exist. Check the path of the {source} source.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return Listing(
        tuple(sorted(files.values(), key=location)),
        tuple(path for path in dict.fromkeys(skipped) if path.resolve() not in files),
    )


def identify(
    source: Source,
    paths: Sequence[Path],
    known: Sequence[IndexedFile],
    encoding: str | None,
    progress: Callable[[str], None],
) -> list[SourceFile]:
    # Lessons are small, so they are always hashed, and read again by each new release.
    is_textbook = source is Source.TEXTBOOK
    hashes = {} if is_textbook else {(file.path, file.stamp): file.sha256 for file in known}
    reading = (version("textbook-qa"), encoding) if is_textbook else ()
    copies: Counter[tuple[str, str]] = Counter()
    files = []
    for path in paths:
        try:
            status = path.stat()
            stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
            sha256 = hashes.get((location(path), stamp))
            if sha256 is None:
                progress(f"Checking {path.name}")
                with path.open("rb") as stream:
                    sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None
        copies[sha256, path.name] += 1
        # The folder is left out, so that moving a file does not index it again.
        identity = ascii((sha256, path.name, copies[sha256, path.name], *reading))
        key = hashlib.sha256(identity.encode()).hexdigest()[:20]
        files.append(SourceFile(path, stamp, sha256, key))
    return files


def location(path: Path) -> str:
    """How the manifest names a file."""
    return str(path.parent.resolve() / path.name)


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Files, and the folders not to enter: hidden ones, indexes and links that loop."""
    above |= {folder.resolve()}
    for entry in sorted(folder.iterdir()):
        if (
            entry.is_dir()
            and not entry.name.startswith(".")
            and not (entry / MARKER).exists()
            and entry.resolve() not in above
        ):
            yield from _walk(entry, above)
        else:
            yield entry


def _is_readable(source: Source, path: Path) -> bool:
    # Word keeps a ~$ file beside each open document.
    if path.name.startswith((".", "~$")) or not path.is_file():
        return False
    if source is Source.TEXTBOOK:
        return path.suffix.lower() in TEXTBOOK_SUFFIXES
    return is_wikipedia_file(path)


def _expected(source: Source) -> str:
    if source is Source.TEXTBOOK:
        return f"Lessons are files that end in {', '.join(sorted(TEXTBOOK_SUFFIXES))}."
    return "Give an XML dump, WikiExtractor's output or article JSON Lines."

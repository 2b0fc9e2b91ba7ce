"""Finds the source files of a build, and tells whether each has changed."""

from __future__ import annotations

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline import __version__
from pipeline.corpus.textbooks.reading import TEXTBOOK_SUFFIXES
from pipeline.corpus.wikipedia.files import FORMATS, is_wikipedia_file
from pipeline.corpus.wikipedia.passages import READING
from pipeline.errors import InputError
from pipeline.files import is_our_output
from pipeline.index.manifest import MARKER, IndexedFile
from pipeline.progress import Status
from pipeline.records import Source
from pipeline.words import Words, verbatim

_log = logging.getLogger(__name__)
_OURS = Words("an output of textbook-qa is never evidence", "textbook-qa 的輸出不能當成依據")
_PICTURE = Words(
    "a picture beside other lessons is read only if it is named",
    "和其他課文放在一起的圖片要另外指定才會讀取",
)
_OTHER_KIND = Words("not a kind of file that is indexed", "不是能建立索引的檔案類型")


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
            # Beside other lessons, pictures are illustrations; on their own, they are scans.
            found = [entry for entry in found if not _is_picture(entry)] or found
            if not found:
                what = Words(f"It has no {source} files.", "裡面沒有可以讀取的檔案。")
                raise InputError(what, verbatim(path), _expected(source))
            skipped += sorted(set(entries) - set(found))
        else:
            _check_named(source, path)
            found = [path]
        for file in found:
            files.setdefault(file.resolve(), file)
    return Listing(
        tuple(sorted(files.values(), key=location)),
        tuple(path for path in dict.fromkeys(skipped) if path.resolve() not in files),
    )


def warn_of_skipped(paths: Iterable[Path]) -> None:
    for path in paths:
        why = _PICTURE if _is_picture(path) else _OTHER_KIND
        if path.is_file() and is_our_output(path):
            why = _OURS
        _log.warning(Words(f"{path}: skipped; {why}", f"{path}：已略過，{why.chinese}"))


def identify(
    source: Source,
    paths: Sequence[Path],
    known: Sequence[IndexedFile],
    encoding: str | None,
    status: Status,
) -> list[SourceFile]:
    # Lessons are small, so they are always hashed, and read again by each new release.
    is_textbook = source is Source.TEXTBOOK
    hashes = {} if is_textbook else {(file.path, file.stamp): file.sha256 for file in known}
    reading = (__version__, encoding) if is_textbook else (READING,)
    copies: Counter[tuple[str, str]] = Counter()
    files = []
    for path in paths:
        try:
            facts = path.stat()
            stamp = f"{facts.st_size}:{facts.st_mtime_ns}:{facts.st_ctime_ns}"
            sha256 = hashes.get((location(path), stamp))
            if sha256 is None:
                status(Words(f"Checking {path.name}", f"正在檢查 {path.name}"))
                with path.open("rb") as stream:
                    sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            what = Words(f"It cannot be read: {error.strerror}.", f"無法讀取：{error.strerror}。")
            raise InputError(what, verbatim(path)) from None
        copies[sha256, path.name] += 1
        # The folder is left out, so that moving a file does not index it again.
        identity = ascii((sha256, path.name, copies[sha256, path.name], *reading))
        key = hashlib.sha256(identity.encode()).hexdigest()[:20]
        files.append(SourceFile(path, stamp, sha256, key))
    return files


def location(path: Path) -> str:
    """How the manifest names a file."""
    return str(path.parent.resolve() / path.name)


def _check_named(source: Source, path: Path) -> None:
    if not path.exists():
        what = Words("It does not exist.", "找不到這個檔案或資料夾。")
        remedy = Words(f"Check the path of the {source} source.", "請檢查路徑。")
    elif not path.is_file():
        what = Words("This is not an ordinary file.", "這不是一般的檔案。")
        remedy = Words("Save its content to one first.", "請先把內容存成檔案。")
    elif is_our_output(path):
        what = Words(f"This is refused: {_OURS}.", f"{_OURS.chinese}。")
        remedy = Words("Leave it out of the sources.", "請不要把它列為來源。")
    else:
        return
    raise InputError(what, verbatim(path), remedy)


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


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in (".png", ".jpg", ".jpeg")


def _is_readable(source: Source, path: Path) -> bool:
    # Word keeps a ~$ file beside each open document.
    if path.name.startswith((".", "~$")) or not path.is_file():
        return False
    if source is Source.TEXTBOOK:
        return path.suffix.lower() in TEXTBOOK_SUFFIXES and not is_our_output(path)
    return is_wikipedia_file(path) and not is_our_output(path)


def _expected(source: Source) -> Words:
    if source is Source.WIKIPEDIA:
        return FORMATS
    kinds = ", ".join(sorted(TEXTBOOK_SUFFIXES))
    return Words(f"Lessons are files that end in {kinds}.", f"課文的副檔名須為 {kinds}。")

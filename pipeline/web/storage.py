"""Where the page keeps what users give it."""

from __future__ import annotations

import hashlib
import logging
import os
from pathlib import Path

from pipeline.files import cache_folder, data_folder
from pipeline.web.library import Library
from pipeline.web.work.store import Store
from pipeline.words import Words

_log = logging.getLogger(__name__)


def open_library(given: Path | None) -> Library:
    """Each given index has uploads of its own, so that two subjects do not mix."""
    pages = data_folder("page")
    _leave_the_cache(pages)
    name = hashlib.sha256(os.fsencode(given.resolve())).hexdigest()[:16] if given else "own"
    folder = pages / name
    _log.info(Words(f"Uploaded textbooks are kept in {folder}.", f"上傳的課本存放在 {folder}。"))
    library = Library(folder, given)
    library.refresh(_log.debug)
    return library


def open_store() -> Store:
    """Exams are listed whichever index is given."""
    path = data_folder("page") / "work.sqlite3"
    _log.info(Words(f"Exams and results are kept in {path}.", f"試卷與結果存放在 {path}。"))
    return Store(path)


def _leave_the_cache(pages: Path) -> None:
    """Release 0.1 kept uploads in the cache, which may be deleted. All of its sets move at once."""
    cached = cache_folder("page")
    if cached.samefile(pages):
        return
    for old in [books.parent for books in cached.glob("*/textbooks")]:
        Library(pages / old.name).take_over(old)
        _log.info(Words(f"Moved the uploads out of {old}.", f"已將上傳的課本移出 {old}。"))

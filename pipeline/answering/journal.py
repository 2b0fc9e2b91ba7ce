"""Results kept on disk as they are made, so that a killed run repeats no finished work."""

from __future__ import annotations

import hashlib
import logging
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, get_args

from pipeline.codec import from_json, to_json
from pipeline.errors import InputError, TextbookQAError
from pipeline.files import remove_abandoned
from pipeline.readers.base import Prompt, Reader, Reply, Result, Scores, Unread
from pipeline.words import Words, verbatim

Table = Literal["scores", "answers"]

_TABLES: tuple[Table, ...] = get_args(Table)
_SHAPES = [field.name for kind in (Scores, Reply) for field in fields(kind)]
_log = logging.getLogger(__name__)


def key_of(*causes: object) -> bytes:
    """For the result that these, and nothing else, decide."""
    return hashlib.sha256(ascii(causes).encode()).digest()[:16]


def packed(record: object) -> bytes:
    return zlib.compress(to_json(record).encode(), 1)


def unpacked(stored: bytes, kind: Any) -> Any:
    return from_json(zlib.decompress(stored).decode(), kind)


class Journal:
    """Any thread may use it. It holds nothing in memory."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.incomplete = False
        """Set when some result failed, so that another run may retry those alone."""
        self._database, self._lock = database, threading.Lock()

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def count(self, table: Table) -> int:
        with self._lock:
            return self._database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    def find(self, table: Table, key: bytes) -> bytes | None:
        with self._lock:
            found = self._database.execute(f"SELECT value FROM {table} WHERE key = ?", (key,))
            return next((value for (value,) in found), None)

    def keep(self, table: Table, entries: Iterable[tuple[bytes, bytes]]) -> None:
        with self._lock, self._database:
            self._database.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", entries)


class JournalledReader:
    """An entry's key is the model and all that it was shown.

    The question, the settings and the index reach the reader only through the prompt, so a change
    to any of them that could alter a score also alters the key.
    """

    def __init__(self, reader: Reader, journal: Journal) -> None:
        self.fingerprint = reader.fingerprint
        self.batch_size, self.workers = reader.batch_size, reader.workers
        self._reader, self._journal = reader, journal

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self._reader.room(stem, candidates)

    def score(self, prompts: Sequence[Prompt]) -> list[Result]:
        keys = [key_of(_SHAPES, self.fingerprint, prompt) for prompt in prompts]
        kept = {key: found for key in keys if (found := self._journal.find("scores", key))}
        new = {key: prompt for key, prompt in zip(keys, prompts, strict=True) if key not in kept}
        results = self._reader.score(list(new.values())) if new else []
        scored = dict(zip(new, results, strict=True))
        read = [(key, packed(one)) for key, one in scored.items() if not isinstance(one, Unread)]
        self._journal.keep("scores", read)
        if len(read) < len(scored):
            self._journal.incomplete = True
        return [unpacked(kept[key], Scores | Reply) if key in kept else scored[key] for key in keys]


@contextmanager
def journal_beside(output: Path) -> Iterator[Journal]:
    """It is deleted once the block, which writes `output`, has ended with every result made."""
    path = output.with_name(f".{output.name}.journal")
    path.parent.mkdir(parents=True, exist_ok=True)
    spent = False
    try:
        with closing(Journal(_opened(path))) as journal:
            remove_abandoned(output)
            if kept := max(map(journal.count, _TABLES)):
                _log.info(
                    Words(
                        f"Resuming: {kept} results are kept from an unfinished run.",
                        f"接續上次未完成的工作：沿用 {kept} 筆結果。",
                    )
                )
            try:
                yield journal
                spent = not journal.incomplete
            finally:
                spent = spent or not any(map(journal.count, _TABLES))
    except sqlite3.DatabaseError as error:
        raise _unusable(path, output, error) from None
    finally:
        if spent:
            path.unlink(missing_ok=True)


def _opened(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=0, check_same_thread=False)
    try:
        # A sole user needs no shared memory, so the log of writes works on a network drive too.
        for setting in ("locking_mode = EXCLUSIVE", "journal_mode = WAL", "synchronous = NORMAL"):
            database.execute(f"PRAGMA {setting}")
        for table in _TABLES:
            database.execute(f"CREATE TABLE IF NOT EXISTS {table} (key BLOB UNIQUE, value BLOB)")
    except sqlite3.DatabaseError as error:
        database.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise
        path.unlink()  # An earlier release's, whose results would not be this one's.
        return _opened(path)
    return database


def _unusable(path: Path, output: Path, error: sqlite3.DatabaseError) -> TextbookQAError:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
        return InputError(
            Words("Another run is writing this file.", "另一項工作正在寫入這個檔案。"),
            verbatim(output),
            Words("Wait for it, or choose another name.", "請等它結束，或另取名稱。", ("output",)),
        )
    return TextbookQAError(
        Words(f"The journal cannot be used ({error}).", f"無法使用進度紀錄（{error}）。"),
        verbatim(path),
        Words(
            "See that the folder can be written and has space; delete a damaged journal.",
            "請確認資料夾可以寫入且空間足夠；紀錄若已損壞，請刪除。",
        ),
    )

"""The SQLite file of the saved work."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pipeline.errors import TextbookQAError, newer_format
from pipeline.words import Words, verbatim

FORMAT = 1
"""Covers the tables, and the fields of the records in them. A new field with a default is free."""
_TABLES = (
    """CREATE TABLE exams (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, changed REAL NOT NULL, deleted REAL,
        reading TEXT NOT NULL, lessons TEXT NOT NULL DEFAULT '[]')""",
    """CREATE TABLE files (
        exam TEXT NOT NULL REFERENCES exams ON DELETE CASCADE, role TEXT NOT NULL,
        name TEXT NOT NULL, content BLOB NOT NULL, PRIMARY KEY (exam, role))""",
    """CREATE TABLE questions (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        exam TEXT NOT NULL REFERENCES exams ON DELETE CASCADE, place INTEGER NOT NULL,
        checked INTEGER NOT NULL, deleted INTEGER NOT NULL, item TEXT NOT NULL, as_read TEXT)""",
    "CREATE INDEX questions_of_exam ON questions (exam, deleted)",
    """CREATE TABLE results (
        exam TEXT NOT NULL REFERENCES exams ON DELETE CASCADE, kind TEXT NOT NULL,
        made REAL NOT NULL, inputs TEXT NOT NULL, result TEXT NOT NULL,
        PRIMARY KEY (exam, kind))""",
    "CREATE TABLE texts (name TEXT PRIMARY KEY, text TEXT NOT NULL)",
)
_WAIT_SECONDS = 60


class Database:
    """Any thread, and any number of servers, may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self.transaction() as database:
            [version] = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise newer_format(path)
            if not version:
                for statement in (*_TABLES, f"PRAGMA user_version = {FORMAT}"):
                    database.execute(statement)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One at a time, and all of it or none."""
        try:
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None)) as opened:
                opened.execute("PRAGMA foreign_keys = ON")
                opened.execute("PRAGMA secure_delete = ON")
                opened.execute("BEGIN IMMEDIATE")
                yield opened
                opened.execute("COMMIT")
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _explained(self, error: sqlite3.DatabaseError) -> TextbookQAError:
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return TextbookQAError(
                Words("The saved work is damaged.", "儲存的資料已損壞。"),
                verbatim(self.path),
                Words(
                    "Put back a copy, or move this file away to start afresh.",
                    "請換回備份，或把這個檔案移走後重新開始。",
                ),
            )
        return TextbookQAError(
            Words(f"The saved work cannot be reached ({error}).", "無法讀寫儲存的資料。"),
            remedy=Words("Check the disk's free space.", "請檢查磁碟是否還有空間。"),
        )

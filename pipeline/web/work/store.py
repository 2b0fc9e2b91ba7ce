"""Saved exams, read and changed within one transaction."""

from __future__ import annotations

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, TypeVar

from pipeline.codec import from_json, to_json
from pipeline.errors import InputError
from pipeline.records import Item
from pipeline.web.discards import KEPT_SECONDS
from pipeline.web.work.database import Database
from pipeline.web.work.saved import Entry, File, Reading, SavedExam, Summary
from pipeline.words import Words

T = TypeVar("T")
Role = Literal["paper", "key"]

_AGAIN = Words("Reload the page.", "請重新整理網頁。")


class NotFoundError(InputError):
    """What a request names is not there."""


class Store(Database):
    def summaries(self) -> list[Summary]:
        """The latest first."""
        with self.transaction() as database:
            rows = database.execute(
                """SELECT id, name,
                    (SELECT count(*) FROM questions q WHERE exam = id AND NOT q.deleted),
                    changed, deleted
                FROM exams ORDER BY changed DESC"""
            )
            return [Summary(*row) for row in rows]

    @contextmanager
    def new_exam(self, name: str) -> Iterator[StoredExam]:
        with self.transaction() as database:
            row = secrets.token_hex(8), name, time.time(), to_json(Reading())
            database.execute("INSERT INTO exams (id, name, changed, reading) VALUES (?,?,?,?)", row)
            yield StoredExam(database, row[0])

    @contextmanager
    def exam(self, exam: str) -> Iterator[StoredExam]:
        with self.transaction() as database:
            if not database.execute("SELECT 1 FROM exams WHERE id = ?", [exam]).fetchone():
                gone = Words("This exam is no longer saved.", "這份試卷已經不在了。")
                raise NotFoundError(gone, remedy=_AGAIN)
            yield StoredExam(database, exam)
            if database.total_changes:
                database.execute("UPDATE exams SET changed = ? WHERE id = ?", [time.time(), exam])

    def pasted_text(self) -> str:
        with self.transaction() as database:
            row = database.execute("SELECT text FROM texts WHERE name = 'pasted'").fetchone()
            return row[0] if row else ""

    def keep_pasted_text(self, text: str) -> None:
        with self.transaction() as database:
            database.execute("REPLACE INTO texts VALUES ('pasted', ?)", [text])

    def erase_expired(self) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM exams WHERE deleted < ?", [time.time() - KEPT_SECONDS])


class StoredExam:
    def __init__(self, database: sqlite3.Connection, exam: str) -> None:
        self.id, self._database = exam, database

    def load(self) -> SavedExam:
        name, reading, lessons = self._run(
            "SELECT name, reading, lessons FROM exams WHERE id = :exam"
        ).fetchone()
        key = self._run("SELECT name FROM files WHERE exam = :exam AND role = 'key'").fetchone()
        rows = self._run(
            """SELECT number, item, as_read, checked, deleted FROM questions
            WHERE exam = :exam ORDER BY place"""
        )
        return SavedExam(
            self.id,
            name,
            key and key[0],
            from_json(reading, Reading),
            {number: _entry(*row) for number, *row in rows},
            tuple(json.loads(lessons)),
        )

    def rename(self, name: str) -> None:
        self._run("UPDATE exams SET name = :name WHERE id = :exam", name=name)

    def choose(self, lessons: Sequence[str]) -> None:
        self._run("UPDATE exams SET lessons = :all WHERE id = :exam", all=json.dumps(lessons))

    def keep_reading(self, reading: Reading) -> None:
        self._run("UPDATE exams SET reading = :json WHERE id = :exam", json=to_json(reading))

    def set_deleted(self, deleted: bool) -> None:
        since = time.time() if deleted else None
        self._run("UPDATE exams SET deleted = :since WHERE id = :exam", since=since)

    def erase(self) -> None:
        self._run("DELETE FROM exams WHERE id = :exam")

    def paper(self) -> File:
        paper = self.file("paper")
        assert paper  # An exam is saved with it.
        return paper

    def file(self, role: Role) -> File | None:
        query = "SELECT name, content FROM files WHERE exam = :exam AND role = :role"
        return next((File(*row) for row in self._run(query, role=role)), None)

    def keep_file(self, role: Role, file: File | None) -> None:
        self._run("DELETE FROM files WHERE exam = :exam AND role = :role", role=role)
        if file:
            query = "INSERT INTO files VALUES (:exam, :role, :name, :content)"
            self._run(query, role=role, name=file.name, content=file.content)

    def entry(self, number: int) -> Entry:
        query = """SELECT item, as_read, checked, deleted FROM questions
            WHERE exam = :exam AND number = :number"""
        if row := self._run(query, number=number).fetchone():
            return _entry(*row)
        raise NotFoundError(Words("There is no such question.", "找不到這一題。"), remedy=_AGAIN)

    def keep_entry(self, number: int, entry: Entry) -> None:
        query = """UPDATE questions SET item = :item, as_read = :as_read, checked = :checked,
            deleted = :deleted WHERE exam = :exam AND number = :number"""
        self._run(query, number=number, **_columns(entry))

    def keep_entries(self, entries: Sequence[tuple[int | None, Entry]]) -> None:
        """The whole list. An entry with no number is given one."""
        self._run("DELETE FROM questions WHERE exam = :exam")
        query = """INSERT INTO questions
            VALUES (:number, :exam, :place, :checked, :deleted, :item, :as_read)"""
        for place, (number, entry) in enumerate(entries):
            self._run(query, number=number, place=place, **_columns(entry))

    def results(self) -> dict[str, str]:
        """For each kind of result, a digest of what it was made from. The latest is first."""
        return dict(self._run("SELECT kind, inputs FROM results WHERE exam = :exam ORDER BY -made"))

    def result(self, kind: str, record: type[T]) -> T:
        query = "SELECT result FROM results WHERE exam = :exam AND kind = :kind"
        if row := self._run(query, kind=kind).fetchone():
            return from_json(row[0], record)
        raise NotFoundError(Words("There is no such result yet.", "還沒有這項結果。"))

    def keep_result(self, kind: str, inputs: str, result: object) -> None:
        query = "REPLACE INTO results VALUES (:exam, :kind, :made, :inputs, :result)"
        self._run(query, kind=kind, made=time.time(), inputs=inputs, result=to_json(result))

    def _run(self, query: str, **values: object) -> sqlite3.Cursor:
        return self._database.execute(query, {"exam": self.id, **values})


def _entry(item: str, as_read: str | None, checked: int, deleted: int) -> Entry:
    read = from_json(as_read, Item) if as_read else None
    return Entry(from_json(item, Item), read, bool(checked), bool(deleted))


def _columns(entry: Entry) -> Mapping[str, object]:
    return {
        "item": to_json(entry.item),
        "as_read": entry.as_read and to_json(entry.as_read),
        "checked": entry.checked,
        "deleted": entry.deleted,
    }

import sqlite3
import time
from contextlib import closing

import pytest

from pipeline.errors import InputError, TextbookQAError
from pipeline.records import Flag, Item, Key, Question
from pipeline.web.work.database import from_json, to_json
from pipeline.web.work.store import Store
from pipeline.words import Words


def test_a_record_comes_back_whole():
    question = Question(
        "1", "𠊎\ud800\0", ("甲", "乙"), flags=(Flag.ORDERING,), figures=(b"\x89P\0",)
    )
    item = Item(question, Key(()), own_fields=(("難度", {"級": [1, None]}),), row=("一", 2))
    back = from_json(to_json(item), Item)
    assert (back, back.own_fields, back.row) == (item, item.own_fields, item.row)
    words = from_json(to_json(Words("row 2", "第 2 列", ("key",))), Words)
    assert (words, words.chinese, words.settings) == ("row 2", "第 2 列", ("key",))


def test_a_newer_format_and_a_damaged_file_are_refused_and_left_alone(tmp_path):
    newer, damaged = tmp_path / "newer", tmp_path / "damaged"
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 2")
    damaged.write_text("not a database" * 100)
    before = newer.read_bytes(), damaged.read_bytes()
    with pytest.raises(InputError, match="newer format 2"):
        Store(newer)
    with pytest.raises(TextbookQAError, match="damaged"):
        Store(damaged)
    assert (newer.read_bytes(), damaged.read_bytes()) == before


def test_a_change_that_fails_halfway_is_not_saved(tmp_path):
    store = Store(tmp_path / "work")
    with pytest.raises(ZeroDivisionError), store.new_exam("月考") as stored:
        stored.rename(1 / 0)
    assert store.summaries() == []


def test_a_deleted_exam_is_erased_after_thirty_days(tmp_path, monkeypatch):
    store, now = Store(tmp_path / "work"), time.time()
    for name in ("留下的", "刪掉的"):
        with store.new_exam(name) as stored:
            stored.set_deleted(name == "刪掉的")
    for days, left in ((29, 2), (31, 1)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86_400)
        store.erase_expired()
        assert len(store.summaries()) == left
    assert "刪掉的".encode() not in store.path.read_bytes()

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from pipeline.codec import from_json, to_json
from pipeline.errors import InputError, TextbookQAError
from pipeline.records import Flag, Item, Key, Question
from pipeline.web.work.store import Store
from pipeline.words import Words
from tests.web.servers import ended, serving


def test_a_record_comes_back_whole():
    question = Question(
        "1", "𠊎\ud800\0", ("甲", "乙"), flags=(Flag.ORDERING,), figures=(b"\x89P\0",)
    )
    item = Item(question, Key(()), own_fields=(("難度", {"級": [1, None]}),), row=("一", 2))
    back = from_json(to_json(item), Item)
    assert (back, back.own_fields, back.row) == (item, item.own_fields, item.row)
    words = from_json(to_json(Words("row 2", "第 2 列", ("key",))), Words)
    assert (words, words.chinese, words.settings) == ("row 2", "第 2 列", ("key",))


def test_work_saved_in_format_1_opens_whole(tmp_path):
    """If this fails, a stored record has changed: raise the format, and migrate."""
    with closing(sqlite3.connect(tmp_path / "work.sqlite3")) as database:
        database.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
    with serving(tmp_path) as client:
        work = client.get("/api/work").json()
        path = f"/api/work/{work['exams'][0]['id']}"
        exam = client.get(path, params={"language": "zh"}).json()
        answers = client.get(f"{path}/results/answers.jsonl").json()
        check = client.get(f"{path}/results/check.jsonl").json()
        assert ended(client, client.delete(f"{path}/key"))["state"] == "done"
    assert (work["pasted"], exam["name"], exam["key_name"]) == ("還沒打完", "月考", "解答.txt")
    [entry], [problem] = exam["entries"], exam["problems"]
    assert entry["checked"] and entry["question"]["negated"] is False
    assert (entry["question"]["labels"], entry["question"]["answer"]) == (["①", "②"], "A")
    assert (problem["place"], problem["ids"]) == ("第 2 行，第 2 題", ["2"])
    assert (answers["answer"], answers["evidence"][0]["support"]) == ("B", "鎮長的任期是六年。")
    assert check["changes"] == [{"old": "鎮長的任期是四年。", "new": "鎮長的任期是六年。"}]


def test_a_newer_format_and_a_damaged_file_are_refused_and_left_alone(tmp_path):
    newer, damaged = tmp_path / "newer", tmp_path / "damaged"
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 2")
    damaged.write_text("not a database" * 100)
    before = newer.read_bytes(), damaged.read_bytes()
    with pytest.raises(InputError, match="made by a newer"):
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

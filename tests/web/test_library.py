import errno
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pipeline.index import build
from tests.index.corpora import write_articles, write_lessons
from tests.web.servers import (
    FORT_BUILDER,
    FORTS,
    LONGEST_RIVER,
    RIVERS,
    answers,
    book_names,
    serving,
    upload,
)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_uploads_add_up_and_survive_a_restart_and_damage(tmp_path):
    with serving(tmp_path) as client:
        upload(client, {"河川.txt": RIVERS})
        upload(client, {"城堡.txt": FORTS})
    (tmp_path / "index" / "manifest.json").write_text("damaged")
    with serving(tmp_path) as client:
        assert book_names(client) == ["城堡.txt", "河川.txt"]
        assert [a["answer"] for a in answers(client, LONGEST_RIVER, FORT_BUILDER)] == ["B", "C"]


def test_the_same_name_replaces_and_removal_leaves_no_copy(client, tmp_path):
    upload(client, {"課本.txt": RIVERS})
    (book,) = upload(client, {"課本.txt": FORTS}).json()["textbooks"]
    assert (book["name"], book["passages"]) == ("課本.txt", 2)
    assert client.delete(f"/api/textbooks/{book['id']}").json()["textbooks"] == []
    assert not any("熱蘭遮城".encode() in content for content in contents(tmp_path).values())
    assert client.delete(f"/api/textbooks/{book['id']}").status_code == 404


@pytest.mark.parametrize(("name", "text"), [("空白.txt", []), ("程式.exe", FORTS)])
def test_a_failed_upload_changes_nothing(client, name, text):
    upload(client, {"河川.txt": RIVERS})
    response = upload(client, {"河川.txt": FORTS, name: text})
    assert response.status_code == 400
    assert response.json()["error"].startswith(name)
    assert book_names(client) == ["河川.txt"]
    assert answers(client, LONGEST_RIVER)[0]["answer"] == "B"


def test_a_name_is_never_a_path(client, tmp_path):
    names = ["../../outside.txt", str(tmp_path / "absolute.txt"), "長" * 400 + ".txt", ".txt"]
    assert upload(client, dict.fromkeys(names, RIVERS)).status_code == 200
    assert book_names(client) == [".txt", "absolute.txt", "outside.txt", "長" * 196 + ".txt"]
    written = list(tmp_path.rglob("*.txt"))
    assert {(path.parent, len(path.stem)) for path in written} == {
        (tmp_path / "page/textbooks", 16)
    }


def test_a_given_index_is_searched_and_never_written(tmp_path):
    given = tmp_path / "given"
    lessons = write_lessons(tmp_path / "lessons.jsonl")
    build.build_index(given, [lessons], [write_articles(tmp_path / "articles.jsonl")])
    lessons.unlink()
    before = contents(given)
    with serving(tmp_path / "page", given) as client:
        held = upload(client, {"城堡.txt": FORTS}).json()
        assert held["given"] == {"textbook": 4, "wikipedia": 3}
        river, fort = answers(client, LONGEST_RIVER, FORT_BUILDER)
        assert (river["answer"], river["evidence"][0]["file"]) == ("B", "lessons.jsonl")
        assert (fort["answer"], fort["evidence"][0]["file"]) == ("C", "城堡.txt")
        client.delete(f"/api/textbooks/{held['textbooks'][0]['id']}")
        assert answers(client, LONGEST_RIVER)[0]["answer"] == "B"
    assert contents(given) == before


def test_twenty_requests_during_a_rebuild_all_get_right_answers(client, monkeypatch):
    upload(client, {"河川.txt": RIVERS})
    written, publish = threading.Event(), threading.Event()
    write_manifest = build.write_manifest

    def held_back(*arguments):
        written.set()
        assert publish.wait(120)
        write_manifest(*arguments)

    def ask(number):
        options = LONGEST_RIVER["options"]
        turned = options[number % 4 :] + options[: number % 4]
        (answer,) = answers(client, LONGEST_RIVER | {"id": str(number), "options": turned})
        return answer["id"], turned["ABCD".index(answer["answer"])], answer["evidence"][0]["file"]

    right = [(str(number), "濁水溪", "河川.txt") for number in range(20)]
    monkeypatch.setattr(build, "write_manifest", held_back)
    with ThreadPoolExecutor(21) as pool:
        rebuild = pool.submit(upload, client, {"城堡.txt": FORTS})
        assert written.wait(120)
        during = list(pool.map(ask, range(20)))
        # The second twenty are under way while the new index replaces the old.
        across = pool.map(ask, range(20))
        first = next(across)
        publish.set()
        assert during == [first, *across] == right
        assert rebuild.result().status_code == 200
    assert answers(client, FORT_BUILDER)[0]["answer"] == "C"


def test_a_full_disk_keeps_the_stored_book(tmp_path, monkeypatch):
    def fill_the_disk(source, target):
        target.write_bytes(source.read_bytes()[:4])
        raise OSError(errno.ENOSPC, "No space left on device")

    with serving(tmp_path) as client, monkeypatch.context() as patch:
        upload(client, {"課本.txt": RIVERS})
        before = contents(tmp_path)
        patch.setattr(shutil, "copyfile", fill_the_disk)
        response = upload(client, {"課本.txt": FORTS})
        assert (response.status_code, contents(tmp_path)) == (500, before)
        assert "No space left" in response.json()["error"]


def test_an_unreadable_stored_book_stops_nothing(tmp_path):
    with serving(tmp_path) as client:
        (book,) = upload(client, {"城堡.txt": FORTS}).json()["textbooks"]
        upload(client, {"河川.txt": RIVERS})
    (tmp_path / "textbooks" / f"{book['id']}.txt").write_bytes(b"")
    with serving(tmp_path) as client:
        assert answers(client, LONGEST_RIVER)[0]["answer"] == "B"
        listed = client.get("/api/textbooks").json()["textbooks"][0]
        assert (listed["name"], listed["passages"]) == ("城堡.txt", 0)
        assert "add it again" in listed["notes"][0]
        assert upload(client, {"城堡.txt": FORTS}).json()["textbooks"][0] == book

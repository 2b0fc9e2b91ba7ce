import random
import time

from pipeline.web.likeness import are_alike, sketch
from tests.web.materials import NEW_EDITION, OLD_EDITION, as_markdown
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

MAYOR = {
    "id": "3",
    "question": "青溪鎮的鎮長任期是幾年？",
    "options": ["四年", "六年"],
    "answer": "A",
}


def test_a_revision_is_alike_and_an_excerpt_or_a_sequel_is_not():
    draw = random.Random(1)
    texts = ["".join(chr(0x4E00 + draw.randrange(900)) for _ in range(80)) for _ in range(400)]
    book, sequel = texts[:200], texts[200:]
    revised = [text[:40] + "改" + text[41:] for text in book[:140]] + sequel[:60]
    verdicts = [are_alike(sketch(book), sketch(other)) for other in (revised, book[:30], sequel)]
    assert verdicts == [True, False, False]
    assert not are_alike(sketch(["短"]), sketch(["文"]))


def test_editions_are_noticed_until_both_are_chosen(tmp_path):
    with serving(tmp_path) as client:
        [old] = upload(client, {"舊.md": as_markdown(OLD_EDITION)}).json()["textbooks"]
        assert upload(client, {"城堡.txt": FORTS}).json()["alike"] == []
        [(earlier, later)] = upload(client, {"新.md": as_markdown(NEW_EDITION)}).json()["alike"]
        assert earlier == old["id"]
        assert client.post(f"/api/textbooks/{earlier}/beside/{later}").json()["alike"] == []
    with serving(tmp_path) as client:
        assert client.get("/api/textbooks").json()["alike"] == []


def test_a_replaced_book_can_be_restored_for_thirty_days(tmp_path, monkeypatch):
    with serving(tmp_path) as client:
        upload(client, {"課本.txt": RIVERS})
        assert upload(client, {"課本.txt": RIVERS}).json()["removed"] == []
        [rivers] = upload(client, {"課本.txt": FORTS}).json()["removed"]
        [forts] = client.post(f"/api/removed/{rivers['id']}").json()["removed"]
        assert (book_names(client), forts["name"]) == (["課本.txt"], "課本.txt")
        assert answers(client, LONGEST_RIVER)[0]["answer"] == "B"
        assert client.post(f"/api/removed/{rivers['id']}").status_code == 404
    later = time.time() + 31 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    with serving(tmp_path) as client:
        assert client.get("/api/textbooks").json()["removed"] == []
    assert not list((tmp_path / "removed").iterdir())


def test_a_check_compares_editions_that_have_one_name(client):
    upload(client, {"課本.md": as_markdown(NEW_EDITION)})
    upload(client, {"課本.md": as_markdown(OLD_EDITION)}, edition="previous")
    job = client.post(
        "/api/check", json={"questions": [LONGEST_RIVER | {"answer": "B"}, MAYOR]}
    ).json()
    mayor, river = job["checks"]
    assert (mayor["answer"], river["changes"]) == ("B", [])
    assert "evidence_changed" in mayor["findings"]
    assert mayor["changes"] == [
        {"old": OLD_EDITION["第三課 家鄉"][0], "new": NEW_EDITION["第三課 家鄉"][0]}
    ]
    assert [lesson["title"] for lesson in job["coverage"]] == list(NEW_EDITION)
    assert "舊版課文" in client.get(f"/api/jobs/{job['job']}/check.csv?language=zh").text
    assert client.get(f"/api/jobs/{job['job']}/answers.csv").status_code == 404


def test_lessons_restrict_the_evidence(client):
    assert client.get("/api/lessons").json() == {"lessons": []}
    upload(client, {"課本.md": as_markdown(OLD_EDITION)})
    rivers, *_ = client.get("/api/lessons").json()["lessons"]
    assert rivers == {"id": "課本/第一課 河川", "title": "第一課 河川", "file": "課本.md"}
    body = {"questions": [LONGEST_RIVER, FORT_BUILDER | {"answer": "C"}], "lessons": [rivers["id"]]}
    answered = client.post("/api/answers", json=body).json()["answers"]
    assert {c["document"] for answer in answered for c in answer["evidence"]} == {rivers["id"]}
    findings = {
        c["id"]: c["findings"] for c in client.post("/api/check", json=body).json()["checks"]
    }
    assert "out_of_scope" in findings["2"]
    assert client.post("/api/check", json=body | {"lessons": ["沒有"]}).status_code == 400

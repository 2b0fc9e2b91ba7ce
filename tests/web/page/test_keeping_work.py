"""Nothing is lost to a reload, a restart, a dropped request or a slip of the hand."""

import threading
from pathlib import Path

import pytest

from pipeline.index import build
from pipeline.web.jobs import Progress
from tests.web.materials import NEW_EDITION, OLD_EDITION, PAPER, as_markdown
from tests.web.servers import FORTS, RIVERS, HeldReader, add_exam, serving, upload


def test_work_survives_a_reload_back_and_a_restart(browser, tmp_path):
    def all_is_there():
        page.expect(".card .number", ["3"])
        assert page.texts("#results h2, #checked-count") == ["期中考: answers", "1 of 3 checked"]
        assert page.find("[data-id='3'] .review input").is_selected()
        assert page.find("#exam-text").get_property("value") == "還沒打完的題目"
        page.unfold("#question-list")
        page.expect("#questions > li:has(:checked) .number", ["1"])

    page = browser
    with serving(tmp_path) as client:
        upload(client, {"課本.txt": RIVERS + FORTS})
        add_exam(client, {"小考.txt": PAPER})
        add_exam(client, {"月考.txt": PAPER})
        page.visit(client)
        page.click("#exams [name=rename]")
        page.driver.switch_to.alert.send_keys("期中考")
        page.driver.switch_to.alert.accept()
        page.click(".negated")
        page.click("#run-answers")
        page.click(".filters label:has([value=uncovered])")
        page.click("[data-id='3'] .review .tick")
        page.unfold("#paste")
        page.type("#exam-text", "還沒打完的題目")
        page.until(lambda: client.get("/api/work").json()["pasted"] == "還沒打完的題目")
        page.reload()
        all_is_there()
        page.click("#exams li:nth-child(2) a")
        page.expect("#exam-name, .card", ["小考"])
        page.driver.back()
        all_is_there()

    page.click("[data-kind=xlsx]")
    assert "could not be downloaded" in page.wait_for("#alert")[0]
    page.click("[data-id='3'] .review .tick")
    page.until(lambda: "could not be saved" in page.texts("#alert")[0])
    assert page.find("[data-id='3'] .review input").is_selected()
    with serving(tmp_path, port=client.base_url.port) as client:
        assert page.download("xlsx", "期中考 answers").stat().st_size
        page.visit(client)
        all_is_there()


def test_a_run_outlasts_failed_requests_and_a_reload(browser, tmp_path):
    page, reader = browser, HeldReader()
    with serving(tmp_path, reader=reader) as client:
        upload(client, {"課本.txt": RIVERS + FORTS})
        add_exam(client, {"月考.txt": PAPER.partition("3.")[0]})
        page.visit(client)
        page.click("#run-answers")
        page.wait_for("#running .status .hint")
        page.reload()
        page.wait_for("#running .status .hint")
        page.driver.set_network_conditions(offline=True, latency=0, throughput=0)
        page.until(lambda: "Trying again" in page.texts("#running .status")[0])
        page.driver.delete_network_conditions()
        reader.release.set()
        page.expect(".verdict strong", ["Answer B", "Answer C"])


def test_a_restart_during_a_run_is_explained(browser, tmp_path):
    page, reader = browser, HeldReader()
    with serving(tmp_path, reader=reader) as client:
        upload(client, {"課本.txt": RIVERS + FORTS})
        add_exam(client, {"月考.txt": PAPER.partition("3.")[0]})
        page.visit(client)
        page.click("#run-answers")
        page.wait_for("#running .status .hint")
        page.driver.set_network_conditions(offline=True, latency=0, throughput=0)
        reader.release.set()
    with serving(tmp_path, port=client.base_url.port):
        page.driver.delete_network_conditions()
        assert "restarted" in page.wait_for("#running .error")[0]
        page.click("#run-answers")
        page.expect(".verdict strong", ["Answer B", "Answer C"])


def test_a_reload_during_indexing_shows_the_progress_and_then_the_book(page, monkeypatch):
    publish, write_manifest = threading.Event(), build.write_manifest
    monkeypatch.setattr(build, "write_manifest", lambda *a: publish.wait(60) and write_manifest(*a))
    page.click("label:has([value=zh])")
    page.drop("#library .drop", {"河川.txt": RIVERS[0]})
    page.expect("#library .status .hint", ["正在寫入索引"])
    page.reload()
    page.expect("#library .status .hint", ["正在寫入索引"])
    publish.set()
    page.expect("#books li > :first-child", ["河川.txt"])


def test_a_reload_while_a_photo_is_read_shows_the_progress_and_then_the_exam(page, monkeypatch):
    pytest.importorskip("rapidocr")
    go_on, report = threading.Event(), Progress.report
    monkeypatch.setattr(Progress, "report", lambda *a: report(*a) or go_on.wait(60))
    page.choose("#exam-files", Path(__file__).parents[2] / "documents/scans/tilted.png")
    page.wait_for("#exam .status .hint")
    page.reload()
    assert "tilted.png" in page.wait_for("#exam .status .hint")[0]
    go_on.set()
    page.expect("#account", ["2 read, 1 with a key"])


def test_a_new_edition_is_noticed_and_replaces_the_old(page, client):
    upload(client, {"舊版.md": as_markdown(OLD_EDITION)})
    add_exam(client, {"小考.txt": "1. 青溪鎮的鎮長任期是幾年？ (A)四年 (B)六年"})
    page.drop("#library .drop", {"新版.md": "\n\n".join(as_markdown(NEW_EDITION))})
    assert "新版.md and 舊版.md look like two editions" in page.wait_for("#alike p")[0]
    page.click("#run-answers")
    assert "Choose which" in page.wait_for("#running .error")[0]
    page.click("[name=useLater]")
    page.expect(":is(#books, #previous) li > :first-child", ["新版.md", "舊版.md"])
    page.click("#run-answers")
    page.expect(".verdict strong", ["Answer B"])


def test_removing_a_book_a_question_or_an_exam_can_be_undone(page, client):
    upload(client, {"河川.txt": RIVERS})
    add_exam(client, {"月考.txt": PAPER})
    page.reload()
    page.click("#questions > li:nth-child(2) [name=edit]")
    page.click("#delete-question")
    page.expect("#questions .number", ["1", "3"])
    page.click("#books [name=remove]")
    page.expect("#books li", [])
    page.click("#exams [name=delete]")
    page.expect("#exams li, #reading", [])

    page.reload()
    for folded in ("#removed", "#deleted"):
        page.unfold(folded)
        page.click(f"{folded} [name=restore]")
        page.expect(folded, [])
    page.click("#questions [name=restore]")
    page.expect("#books li > :first-child, #questions .number", ["河川.txt", "1", "2", "3"])

"""Whole jobs, from the first file to the last download."""

import csv
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from openpyxl import load_workbook

from pipeline.documents.libreoffice import find_libreoffice
from tests.web.materials import (
    NEW_EDITION,
    OLD_EDITION,
    PAPER,
    as_markdown,
    write_bank,
    write_docx,
    write_pictured_paper,
)
from tests.web.servers import FORTS, RIVERS, add_exam, serving, upload

MARKUP = "<img src=x onerror=alert(1)>"


def test_from_a_docx_textbook_and_exam_to_a_downloaded_workbook(page, tmp_path):
    textbook = write_docx(tmp_path / "社會課本.docx", {"第一課 河川": RIVERS, "第二課 城堡": FORTS})
    page.choose("#current-files", textbook)
    assert "lessons: 2, paragraphs: 5" in page.wait_for("#books li")[0]
    paper = write_docx(tmp_path / "月考.docx", {"一、選擇題": PAPER.splitlines()})
    page.choose("#exam-files", paper)
    page.expect("#exam-name, #account", ["月考", "3 read, 0 with a key"])
    (tmp_path / "解答.txt").write_text("1.B 2.A 3.B")
    page.choose("#key-file", tmp_path / "解答.txt")
    page.expect("#account, #key-name", ["3 read, 3 with a key", "解答.txt"])

    page.click("#run-answers")
    assert page.wait_for(".verdict strong")[:2] == ["Answer B", "Answer C"]
    assert page.texts("mark")[:2] == ["濁水溪是臺灣最長的河川。", FORTS[0]]
    assert "not on the textbook" in page.texts("[data-id='3'] .basis")[0]
    page.click(".filters label:has([value=uncovered])")
    assert page.texts(".card .number") == ["3"]

    page.click("label:has([value=zh])")
    assert page.texts("#results h2, [data-kind=xlsx]") == ["月考：作答結果", "下載 Excel"]
    rows = list(load_workbook(page.download("xlsx", "月考 作答結果")).active.values)
    assert [row[3:5] for row in rows[:3]] == [
        ("作答", "作答內容"),
        ("B", "濁水溪"),
        ("C", "荷蘭人"),
    ]
    assert rows[1][11] == "課本，第一課 河川，社會課本.docx"
    assert page.errors() == []


def test_a_bank_is_checked_against_two_editions_by_the_real_model(browser, tmp_path):
    page = browser
    with serving(tmp_path / "page", reader="bert") as client:
        page.visit(client, "zh")
        page.choose("#current-files", write_docx(tmp_path / "新版.docx", NEW_EDITION))
        page.wait_for("#books li")
        page.unfold("#previous")
        page.choose("#previous-files", write_docx(tmp_path / "舊版.docx", OLD_EDITION))
        page.choose("#exam-files", write_bank(tmp_path / "題庫.xlsx"))
        page.wait_for("#previous li")
        page.click("#run-check")
        order = page.wait_for(".card .number")
        assert order[-1] == "1"
        assert page.find(".coverage svg").size["width"] > 100
        doubts = [text.removeprefix("疑慮程度 ") for text in page.texts(".verdict strong")]
        page.click("[data-id='3'] .review .tick")
        page.expect("#checked-count", ["已核對 1 / 3 題"])
        page.click(".filters label:has([value=evidence_changed])")
        assert page.texts(".card .number") == ["3"]
        sentences = page.texts(".paired p")
        assert sentences == [OLD_EDITION["第三課 家鄉"][0], NEW_EDITION["第三課 家鄉"][0]]
        workbook = page.download("xlsx", "題庫 檢查結果")
        assert page.errors() == []

    rows = as_libreoffice_shows(workbook, tmp_path)
    assert [(row["題號"], row["疑慮程度"]) for row in rows] == list(zip(order, doubts, strict=True))
    mayor = rows[order.index("3")]
    assert [mayor[name] for name in ("舊版課文", "新版課文")] == sentences
    assert (mayor["命題老師"], mayor["已核對"]) == ("丙", "是")


def as_libreoffice_shows(workbook, folder):
    if not (program := find_libreoffice()):
        pytest.skip("LibreOffice is not installed")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true"
    command = [program, profile, "--headless", "--convert-to", as_shown, "--outdir", folder]
    subprocess.run([*command, workbook], check=True, capture_output=True, timeout=300)
    with (folder / f"{workbook.stem}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_demo_fills_an_empty_page_and_gives_way_to_a_real_textbook(page):
    page.click("#demo button")
    page.expect("#account", ["80 read, 80 with a key"])
    assert "demo" in page.texts("#books li")[0] and not page.texts("#demo")
    page.drop("#library .drop", {"河川.txt": RIVERS[0]})
    page.expect("#books li > :first-child", ["河川.txt"])


def test_chosen_lessons_are_kept_and_used(page, client):
    upload(client, {"課本.md": as_markdown(OLD_EDITION)})
    add_exam(client, {"月考.txt": PAPER})
    page.reload()
    page.unfold("#lessons")
    page.click("#lessons li:nth-child(2) label")
    page.expect("#lessons summary", ["Lessons: 1 chosen"])
    page.reload()
    page.click("#run-answers")
    assert set(page.wait_for("figcaption b")) == {"第二課 城堡"}


def test_figures_and_blanks_show_and_survive_a_correction(page, client, tmp_path):
    upload(client, {"河川.txt": RIVERS})
    page.choose("#exam-files", write_pictured_paper(tmp_path / "圖.pdf"))
    page.click("#questions > li:has(img) [name=edit]")
    page.type("[name=stem]", "甲是哪一條河川？")
    page.click("#editor .primary")
    page.click("#add-question")
    page.click("[name=type] [value=fill_in]")
    page.type("[name=stem]", "（　　）是臺灣最長的河川。")
    page.type("[name=key]", "濁水溪；Zhuoshui 1/2")
    page.click("#editor .primary")
    page.expect("#questions .good", ["Key 濁水溪；Zhuoshui 1/2"])
    page.click("#run-answers")
    page.expect("[data-id='3'] .verdict strong", ["Answer 濁水溪"])
    page.reload()
    assert page.find("[data-id='2'] img").get_property("naturalWidth") > 100


class LanguageModel(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.asked.append(self.rfile.read(int(self.headers["Content-Length"])))
        reply = {"choices": [{"message": {"content": '{"answer": "B", "confidence": 0.9}'}}]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


def test_a_language_model_is_sent_nothing_until_the_box_is_ticked(browser, tmp_path):
    page = browser
    with ThreadingHTTPServer(("127.0.0.1", 0), LanguageModel) as model:
        model.asked, url = [], f"http://127.0.0.1:{model.server_port}/v1"
        threading.Thread(target=model.serve_forever, args=(0.01,), daemon=True).start()
        with serving(tmp_path, llm_url=url, llm_model="small", escalate=True) as client:
            upload(client, {"課本.txt": RIVERS + FORTS})
            add_exam(client, {"月考.txt": PAPER})
            page.visit(client)
            assert "to 127.0.0.1, for the language model small" in page.texts("#escalate")[0]
            page.click("#run-answers")
            page.wait_for(".card")
            question = {"question": "小提琴有幾根弦？", "options": ["三根", "四根"]}
            for task in ("answers", "check"):
                assert client.post(f"/api/{task}", json={"questions": [question]}).is_success
            assert model.asked == []
            page.click("#escalate")
            page.click("#run-answers")
            page.expect("[data-id='3'] .rule", ["Answered by a language model"])
            page.reload()
            assert not page.find("#escalate input").is_selected()
        model.shutdown()


def test_the_printed_address_opens_a_shared_server(browser, tmp_path):
    with serving(tmp_path, host="0.0.0.0") as client:
        browser.driver.get(str(client.base_url))
        assert "token" in browser.texts("body")[0]
        browser.driver.get(f"{client.base_url}/?token={client.token}")
        browser.wait_for("#demo")
        assert client.token not in browser.driver.current_url


def test_markup_is_shown_as_text(page, client):
    upload(client, {f"{MARKUP}.txt": [f"{MARKUP}濁水溪是臺灣最長的河川。"]})
    add_exam(client, {f"{MARKUP}.txt": f"1. {MARKUP}臺灣最長的河川是哪一條？ (A)淡水河 (B)濁水溪"})
    page.reload()
    assert MARKUP in page.wait_for("#questions p")[0]
    page.click("#run-answers")
    page.wait_for(".card")
    for selector in ("#books li", "#exams li", "#results h2", ".card h3", "figcaption", "mark"):
        assert MARKUP in page.texts(selector)[0]
    assert page.run("return document.images.length") == 0

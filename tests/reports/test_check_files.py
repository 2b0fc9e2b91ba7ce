import csv
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from openpyxl import Workbook, load_workbook

from pipeline.checking.records import Finding
from pipeline.exams import read_exam
from pipeline.files import is_our_output
from pipeline.reports.checks.banks import read_bank
from pipeline.reports.checks.files import write_audit
from pipeline.reports.checks.words import FINDINGS
from pipeline.reports.presentation import Presentation
from pipeline.templating import TEMPLATES
from pipeline.words import Language
from tests.builders import read_jsonl
from tests.checking.made import PARAGRAPH, RIVERS, SENTENCE, answered, audit, choice

BOOK = {"L2": [replace(PARAGRAPH, text="沒有人考這一段。", number=0), PARAGRAPH]}
HEADER = ["題號", "題目", "A", "B", "C", "D", "答案", "難度", "出題者"]
ROWS = [
    ["2-6", "最長的河是哪一條？", *RIVERS, "B", 3, "007"],
    ["2-8", "請說明河川的特色。", None, None, None, None, None, 1, "乙"],
    ["2-7", "全島哪條溪流得最遠？", *RIVERS, "C", 2.5, "=1+1"],
]
AUDIT = audit(
    (choice(), answered()), (choice("C", "哪條溪流得最遠？", name="2"), answered()), book=BOOK
)


def workbook(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    book.save(path)
    return path


def checked(bank, output, language=None):
    items = read_exam(bank).items
    answers = (answered() if one.question.options else answered("T", 0.6, "TF") for one in items)
    made = audit(*zip(items, answers, strict=True), book=BOOK)
    write_audit(output, made, Presentation(language=language), [read_bank(bank, items)])
    return output


def values(path):
    return {sheet.title: list(map(list, sheet.values)) for sheet in load_workbook(path)}


def test_a_workbook_comes_back_whole_and_in_order_of_doubt(tmp_path):
    bank = workbook(tmp_path / "bank.xlsx", 說明=[["請勿外流"]], 題庫=[["五上社會"], HEADER, *ROWS])
    sheets = values(checked(bank, tmp_path / "out.xlsx"))
    assert list(sheets) == ["題庫", "說明", "Coverage", "Untested"]
    title, header, *rows = sheets["題庫"]
    assert (title[0], header[:12]) == ("五上社會", [*HEADER, "doubt", "findings", "remarks"])
    assert [row[:9] for row in rows] == [ROWS[2], ROWS[0], ROWS[1]]
    assert [(row[10], row[-1]) for row in rows] == [("key_contradicted", 5), (None, 3), (None, 4)]
    assert "【高屏溪】" in rows[0][11] and rows[2][11] == "Not checked."
    assert rows[1][13] == f"{SENTENCE} (河川, p. 12)"
    assert sheets["Coverage"][1] == ["河川", "L2", 2, 1, 1, "2-6, 2-7"]
    assert sheets["Untested"][1] == ["河川", "L2", 1, 12, "沒有人考這一段。"]
    book = load_workbook(tmp_path / "out.xlsx")
    assert book.active["I3"].data_type == "s" and len(book["Coverage"]._charts) == 1


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_a_checked_bank_can_be_checked_again(tmp_path, suffix, language):
    bank = workbook(tmp_path / "bank.xlsx", 題庫=[HEADER, ROWS[0], ROWS[2]])
    once = checked(bank, tmp_path / f"once{suffix}", language)
    again = read_exam(once)
    assert (set(again.items), again.problems) == (set(read_exam(bank).items), ())
    assert is_our_output(once)
    twice = values(checked(once, tmp_path / "twice.xlsx", language))
    assert (len(twice), len(next(iter(twice.values()))[0])) == (3, len(HEADER) + 8)


def test_questions_stay_under_their_own_section_and_header(tmp_path):
    rows = [
        HEADER,
        ["一、選擇題"],
        ROWS[0],
        ROWS[2],
        ["二、是非題"],
        ["題目", "答案"],
        ["河很長。", "×"],
    ]
    sheet = values(checked(workbook(tmp_path / "bank.xlsx", 題庫=rows), tmp_path / "out.xlsx"))[
        "題庫"
    ]
    assert [row[0] for row in sheet] == [
        "題號",
        "一、選擇題",
        "2-7",
        "2-6",
        "二、是非題",
        "題目",
        "河很長。",
    ]


def test_a_csv_bank_keeps_its_columns_and_its_text_stays_text(tmp_path):
    with (tmp_path / "bank.csv").open("w", encoding="cp950", newline="") as file:
        csv.writer(file).writerows([HEADER, ROWS[0], ROWS[2]])
    output = checked(tmp_path / "bank.csv", tmp_path / "out.csv", Language.CHINESE)
    with output.open(encoding="utf-8-sig", newline="") as file:
        worst, sound = csv.DictReader(file)
    assert [worst[name] for name in ("題號", "難度", "出題者")] == ["2-7\t", "2.5", "'=1+1"]
    assert (worst["檢查結果"], sound["出題者"]) == ("解答與依據矛盾", "007")
    assert sound["解析草稿"] == f"{SENTENCE}（河川，第 12 頁）"


def test_own_fields_are_kept_in_json_lines_and_in_a_table(tmp_path):
    item = replace(choice("C"), lesson="L2", own_fields=(("grade", 5), ("tags", ["河"])))
    for name in ("out.jsonl", "out.xlsx"):
        write_audit(tmp_path / name, audit((item, answered())))
    [record] = read_jsonl(tmp_path / "out.jsonl")
    assert (record["grade"], record["tags"], record["lesson"]) == (5, ["河"], "L2")
    assert (record["findings"], record["changes"]) == (["key_contradicted"], [])
    assert values(tmp_path / "out.xlsx")["Check"][1][-3:] == ["L2", 5, '["河"]']


def page(tmp_path, made, *presentation):
    write_audit(tmp_path / "out.html", made, *presentation)
    return BeautifulSoup((tmp_path / "out.html").read_text(encoding="utf-8"), "lxml")


def test_the_page_orders_marks_and_charts(tmp_path):
    shown = Presentation("五上.xlsx", Language.ENGLISH, "doubtful", frozenset({"1"}))
    html = page(tmp_path, AUDIT, shown)
    assert html.title.text == "五上.xlsx — Check" and is_our_output(tmp_path / "out.html")
    assert [one["value"] for one in html.select("input[checked]")] == ["en", "doubtful"]
    cards = [(card["data-id"], bool(card.select(".ticked"))) for card in html("article")]
    assert cards == [("2", False), ("1", True)]
    assert [mark.text for mark in html("mark")] == ["高屏溪", "濁水溪"]
    assert [bar["width"] for bar in html("rect")] == ["2", "1"]
    assert html.select_one(".coverage li").text == "沒有人考這一段。"


def test_the_page_shows_markup_as_text_and_loads_nothing(tmp_path):
    markup = '</title></style><script>alert(1)</script><img src="x">'
    passage = replace(PARAGRAPH, document=markup, title=markup)
    item = choice("A", markup, (markup, markup + "2"), markup, passage=markup)
    pair = item, answered(letters="AB", passage=passage)
    made = audit(pair, pair, book={markup: [replace(passage, text=markup)]})
    html = page(tmp_path, made, Presentation(markup))
    assert markup in html.mark.text and not html.select("script, img, link, [src]")


def test_every_finding_has_its_words_and_its_filter():
    styles = (TEMPLATES / "check.css").read_text(encoding="utf-8")
    assert FINDINGS.keys() == set(Finding)
    assert all(f"[value={name}]:checked) .card:not(.{name})" in styles for name in Finding)

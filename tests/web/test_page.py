import pytest
from docx import Document
from openpyxl import load_workbook

from tests.web.browser import chromium
from tests.web.servers import FORTS, RIVERS, upload

MARKUP = "<img src=x onerror=alert(1)>"
PAPER = [
    "1. 臺灣最長的河川是哪一條？",
    "(A)淡水河 (B)濁水溪 (C)高屏溪 (D)大甲溪",
    "2. 熱蘭遮城是誰興建的？",
    "(A)日本人 (B)英國人 (C)荷蘭人 (D)法國人",
    "3. 小提琴有幾根弦？",
    "(A)三根 (B)四根 (C)五根 (D)六根",
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture
def page(browser, client):
    browser.driver.get(str(client.base_url))
    browser.errors()
    browser.click("label:has([value=en])")
    return browser


def write_docx(path, sections):
    document = Document()
    for heading, paragraphs in sections.items():
        document.add_heading(heading, 1)
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
    document.save(path)
    return path


def paste(page, text):
    page.click("#paste summary")
    page.type("#exam-text", text)
    page.click("#read-text")
    page.wait_for("#questions > li")


def test_from_a_docx_textbook_and_exam_to_a_downloaded_workbook(page, tmp_path):
    textbook = write_docx(tmp_path / "社會課本.docx", {"第一課 河川": RIVERS, "第二課 城堡": FORTS})
    page.choose("#textbook-files", textbook)
    assert "lessons: 2, paragraphs: 5" in page.wait_for("#books li")[0]
    page.choose("#exam-file", write_docx(tmp_path / "月考.docx", {"一、選擇題": PAPER}))
    assert page.wait_for("#account") == ["月考.docx: 3 read, 0 with a key"]
    (tmp_path / "解答.txt").write_text("1.B 2.A")
    page.click("#exam-options summary")
    page.choose("#key-file", tmp_path / "解答.txt")
    page.until(lambda: page.texts("#account") == ["月考.docx + 解答.txt: 3 read, 2 with a key"])

    page.click("#answer")
    assert page.wait_for(".verdict strong")[:2] == ["Answer B", "Answer C"]
    assert page.texts("mark")[:2] == ["濁水溪是臺灣最長的河川。", FORTS[0]]
    page.click(".card .in-lesson")
    assert page.texts(".card:first-of-type > div > .quote p") == RIVERS
    for name, shown in {"unsure": "3", "uncovered": "3", "disagrees": "2", "all": "123"}.items():
        page.click(f".filters label:has([value={name}])")
        assert page.texts(".card .number") == list(shown)

    page.click("label:has([value=zh])")
    assert page.texts("[data-kind=xlsx], .card:first-of-type strong") == ["下載 Excel", "作答 B"]
    page.click("[data-kind=xlsx]")
    page.until((page.downloads / "answers.xlsx").exists)
    rows = list(load_workbook(page.downloads / "answers.xlsx").active.values)
    assert [row[3:5] for row in rows[:3]] == [
        ("作答", "作答內容"),
        ("B", "濁水溪"),
        ("C", "荷蘭人"),
    ]
    assert rows[1][11] == "課本, 第一課 河川, 社會課本.docx"

    page.click("[data-kind=html]")
    page.until((page.downloads / "answers.html").exists)
    page.driver.get((page.downloads / "answers.html").as_uri())
    page.click(".filters label:has([value=disagrees])")
    assert page.texts(".card mark") == [FORTS[0]]
    assert page.errors() == []


def test_a_teacher_corrects_a_negation_and_a_question(page, client):
    upload(client, {"課本.txt": RIVERS + FORTS})
    page.driver.refresh()
    paste(page, "1. 臺灣最長的河川是哪一條？ (A)淡水河 (B)濁水溪")
    page.click(".negation")
    page.click("#answer")
    assert page.wait_for(".verdict strong") == ["Answer A"]

    page.click("#question-list summary")
    page.click("#questions button")
    page.type("[name=stem]", "熱蘭遮城是誰興建的？")
    page.type("[name=options]", "日本人\n英國人\n荷蘭人")
    page.type("[name=key]", "E")
    page.click("#editor .primary")
    assert page.wait_for("#editor .error")[0].startswith("It could not be saved.")
    page.type("[name=key]", "c")
    page.click("#editor .primary")
    page.wait_for("#stale")
    page.click("#answer")
    page.until(lambda: page.texts(".verdict strong") == ["Answer C"])
    assert page.texts("#stale") == []
    assert "1 agree" in page.texts(".totals")[0]

    page.click("#question-list summary")
    page.click("#add-question")
    page.type("[name=stem]", "下列哪一項不正確？")
    page.type("[name=options]", "河川短而急\n河川長而緩")
    page.click("#editor .primary")
    page.until(lambda: page.texts("#questions .number") == ["1", "2"])
    page.click("#questions button")
    page.click("#delete-question")
    assert page.texts("#questions li:has(:checked) .number") == ["2"]
    assert page.texts("#account") == ["Pasted questions.txt: 1 read, 0 with a key"]


def test_markup_is_shown_as_text(page, client):
    upload(client, {f"{MARKUP}.txt": [f"{MARKUP}濁水溪是臺灣最長的河川。"]})
    page.driver.refresh()
    paste(page, f"1. {MARKUP}臺灣最長的河川是哪一條？ (A)淡水河 (B)濁水溪")
    assert MARKUP in page.texts("#questions p")[0]
    page.click("#answer")
    page.wait_for(".card")
    for selector in ("#books li", ".card h3", "figcaption", "mark"):
        assert MARKUP in page.texts(selector)[0]
    assert page.driver.execute_script("return document.images.length") == 0


def test_a_dropped_file_that_is_no_exam_is_explained(page):
    page.driver.execute_script(
        """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["今天天氣很好。"], "日記.txt"));
        arguments[0].dispatchEvent(new DragEvent("drop", { dataTransfer }));""",
        page.find("#exam .drop"),
    )
    assert "日記.txt: No questions were found" in page.wait_for("#exam .error")[0]

"""Answers on the screen, on a phone and in downloads."""

import csv

from tests.web.materials import PAPER
from tests.web.servers import FORTS, RIVERS, add_exam, upload

MIXED = """一、是非題
（○）1. 濁水溪是臺灣最長的河川。
二、選擇題
（③）1. 熱蘭遮城是誰興建的？ ①日本人 ②英國人 ③荷蘭人
閱讀下文，回答第2至3題：小明到淡水參觀聖多明哥城，再搭船到八里。
（②）2. 小明參觀了哪一座城？ ①熱蘭遮城 ②聖多明哥城 ③臺北城
（③）3. 小明搭船到哪裡？ ①安平 ②鹿港 ③八里
"""


def answered(page, client, paper):
    upload(client, {"課本.txt": RIVERS + FORTS})
    add_exam(client, {"月考.txt": paper})
    page.reload()
    page.click("#run-answers")
    page.wait_for(".card")


def test_the_lesson_is_grey_only_where_the_reader_did_not_read(page, client):
    question = {
        "question": "熱蘭遮城和聖多明哥城是誰興建的？",
        "options": ["荷蘭人和西班牙人", "日本人和英國人"],
    }
    answered(page, client, "1. {question} (A){options[0]} (B){options[1]}".format(**question))
    [answer] = client.post("/api/answers", json={"questions": [question]}).json()["answers"]
    read = {citation["text"] for citation in answer["evidence"]}
    assert read >= set(FORTS)
    page.click(".in-lesson")
    in_ink = page.run(
        """const ink = getComputedStyle(document.body).color;
        const texts = document.querySelector(".quote").querySelectorAll("p, p *");
        return [...texts]
            .filter((node) => !node.children.length && getComputedStyle(node).color === ink)
            .map((node) => node.textContent).join("");"""
    )
    assert [text for text in RIVERS + FORTS if text in in_ink] == [
        text for text in RIVERS + FORTS if text in read
    ]


def test_downloads_keep_the_exams_name_labels_language_and_filter(page, client):
    answered(page, client, MIXED)
    page.click("label:has([value=zh])")
    assert page.texts(".verdict strong")[:2] == ["作答 對", "作答 ③"]
    assert len(page.texts("#view .passage")) == 1
    with page.download("csv", "月考 作答結果").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["作答"], row["解答"]) for row in rows[:2]] == [("對", "對"), ("③", "③")]
    assert "2-1" in rows[1]["題號"] and rows[1]["題號"] != "2-1"  # which Excel takes for a date
    assert "100%" not in str(rows) and sum("再搭船" in row["題組文章"] for row in rows) == 1

    page.unfold("#question-list")
    page.click("#questions > li:nth-child(2) [name=edit]")
    page.type("[name=key]", "①")
    page.click("#editor .primary")
    page.wait_for("#stale")
    page.click("#run-answers")
    page.expect("#stale", [])
    page.click("label:has([value=en])")
    page.click(".filters label:has([value=disagrees])")
    shown = page.texts(".card .number")
    assert "2-1" in shown and len(shown) < 4
    page.driver.get(page.download("html", "月考 answers").as_uri())
    assert "月考" in page.driver.title and "月考" in page.texts("h1")[0]
    assert page.texts(".card .number") == shown
    assert "Answer ③" in page.texts(".verdict strong")


def test_on_a_phone_nothing_overflows_or_covers_the_matches(page, client):
    with page.sized(390, 760):
        answered(page, client, PAPER)
        page.run("scrollTo(0, document.body.scrollHeight)")
        page.click(".filters label:has([value=uncovered])")
        for selector in (".card.uncovered h3", ".card.uncovered .review input"):
            assert page.run(
                """const node = arguments[0];
                node.scrollIntoView();
                const { left, top } = node.getBoundingClientRect();
                return node.contains(document.elementFromPoint(left + 3, top + 3));""",
                page.find(selector),
            )
        assert page.run("return document.documentElement.scrollWidth <= innerWidth")

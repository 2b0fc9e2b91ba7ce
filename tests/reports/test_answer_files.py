import csv
import json
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from openpyxl import load_workbook

from pipeline.errors import InputError
from pipeline.records import (
    Answer,
    Citation,
    Flag,
    Item,
    Key,
    Passage,
    Question,
    QuestionType,
    Rule,
    Source,
)
from pipeline.reports.answers import words as answer_words
from pipeline.reports.answers.files import check_output, write_answers

SUPPORT = "濁水溪是最長的河川。"
PARAGRAPH = Passage(
    Source.TEXTBOOK, "L2", f"河川大多短而急。{SUPPORT}它向西入海。", 1, "河川", "社會.pdf", 12
)
ITEM = Item(Question("7", "哪一條河最長？", ("淡水河", "濁水溪")), Key(("B",)))
ANSWER = Answer(
    "7",
    "B",
    (0.1, 0.9),
    0.875,
    Rule.HIGHEST,
    (Citation(PARAGRAPH, f"{SUPPORT}它向西入海。", 0.9, SUPPORT),),
)
STATEMENT = Item(Question("8", "玉山在離島。", type=QuestionType.TRUE_FALSE), Key(("F",)))
DOUBTED = Answer("8", "T", (0.6, 0.4), 0.6, Rule.TRUE_FALSE, flags=(Flag.NOT_COVERED,))
ABSTAINED = Answer("7", None, (), 0.0, Rule.ABSTAINED, flags=(Flag.TOO_LONG,), reason="Too long.")


def with_stem(stem):
    return replace(ITEM, question=replace(ITEM.question, stem=stem)), ANSWER


def table(path, answered, **options):
    write_answers(path, answered, **options)
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    header, *rows = load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def page(tmp_path, answered, **options):
    write_answers(tmp_path / "a.html", answered, **options)
    return BeautifulSoup((tmp_path / "a.html").read_text(encoding="utf-8"), "lxml")


def test_json_lines_hold_a_record_for_each_answer(tmp_path):
    write_answers(tmp_path / "a.JSONL", [(ITEM, ANSWER), (STATEMENT, DOUBTED)])
    records = map(json.loads, (tmp_path / "a.JSONL").read_bytes().splitlines())
    assert [(record["id"], record["answer"]) for record in records] == [("7", "B"), ("8", "T")]


def test_a_workbook_has_a_teachers_columns(tmp_path):
    answered = [(ITEM, ANSWER), (STATEMENT, DOUBTED), (ITEM, ABSTAINED)]
    first, second, third = table(tmp_path / "a.xlsx", answered)
    assert first == {
        "id": "7",
        "question": "哪一條河最長？",
        "options": "(A) 淡水河\n(B) 濁水溪",
        "answer": "B",
        "answer_text": "濁水溪",
        "confidence": 0.875,
        "rule": "highest",
        "flags": None,
        "key": "B",
        "correct": True,
        "support": SUPPORT,
        "source": "Textbook, 河川, 社會.pdf, p. 12",
        "evidence": f"[Textbook, 河川, 社會.pdf, p. 12] {SUPPORT}它向西入海。",
        "passage": None,
        "note": None,
    }
    assert (second["answer_text"], second["flags"]) == ("True", "not_covered")
    assert second["correct"] is False
    assert (third["answer"], third["confidence"], third["note"]) == (None, None, "Too long.")


def test_a_table_can_be_in_chinese(tmp_path):
    (row,) = table(tmp_path / "a.csv", [(STATEMENT, DOUBTED)], language="zh")
    assert (row["作答內容"], row["提醒"], row["與解答相符"]) == ("對", "課本未涵蓋", "否")


def test_csv_starts_with_a_byte_order_mark(tmp_path):
    (row,) = table(tmp_path / "a.csv", [(ITEM, ANSWER)])
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfid,question,")
    assert row["options"] == "(A) 淡水河\n(B) 濁水溪"


@pytest.mark.parametrize("stem", ["=1+1", "+886", "-5度", "@SUM(A1)", "\t=1+1", "＝1+1"])
def test_a_formula_stays_text(tmp_path, stem):
    assert table(tmp_path / "a.csv", [with_stem(stem)])[0]["question"] == f"'{stem}"
    write_answers(tmp_path / "a.xlsx", [with_stem(stem)])
    cell = load_workbook(tmp_path / "a.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == (stem, "s")


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_what_excel_cannot_hold_is_marked(tmp_path, name):
    odd, long = table(tmp_path / name, [with_stem("甲\0\x0b\ud800乙"), with_stem("𠊎" * 20_000)])
    assert odd["question"] == "甲\ufffd\ufffd\ufffd乙"
    assert long["question"].endswith("𠊎…[cut]")
    assert 32_700 < len(long["question"].encode("utf-16-le")) // 2 <= 32_767


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.html"])
def test_a_failed_write_keeps_the_old_file(tmp_path, name):
    (tmp_path / name).write_text("old")
    with pytest.raises(AttributeError):
        write_answers(tmp_path / name, [(ITEM, ANSWER), (ITEM, None)])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "old"}


def test_other_names_are_refused(tmp_path):
    (tmp_path / "folder.csv").mkdir()
    for name in ("a.pdf", "a", "folder.csv"):
        with pytest.raises(InputError, match=r"\.jsonl, \.csv, \.xlsx, \.html"):
            check_output(tmp_path / name)


def test_html_marks_the_support_within_its_lesson(tmp_path):
    lesson = [replace(PARAGRAPH, text="前一段。", number=0), PARAGRAPH]
    quote = page(tmp_path, [(ITEM, ANSWER)], lesson_of=lambda cited: lesson).select_one(".quote")
    assert [paragraph.text for paragraph in quote("p")] == ["前一段。", PARAGRAPH.text]
    assert quote.mark.text == SUPPORT
    assert quote.select_one(".unread").text == "河川大多短而急。"
    assert "第 12 頁" in quote.figcaption.text


def test_html_sorts_questions_into_the_filters(tmp_path):
    html = page(tmp_path, [(ITEM, ANSWER), (STATEMENT, DOUBTED), (ITEM, ABSTAINED)])
    assert [card["class"][1:] for card in html("article")] == [
        [],
        ["unsure", "uncovered", "disagrees"],
        ["unsure"],
    ]
    assert [count.text for count in html.select(".filters b")] == ["3", "2", "1", "1"]


def test_html_shows_markup_as_text_and_loads_nothing(tmp_path):
    markup = '</style><script>alert(1)</script><img src="x">'
    passage = Passage(Source.TEXTBOOK, markup, markup, 0, markup, markup)
    item = Item(Question(markup, markup + "\ud800", (markup, markup), passage=markup))
    answer = replace(ANSWER, evidence=(Citation(passage, markup, 1, markup),), clue=markup)
    html = page(tmp_path, [(item, answer)])
    assert html.mark.text == markup
    assert not html.select("script, img, link, [src]")


@pytest.mark.parametrize(
    ("url", "links"),
    [
        ("https://example.org/wiki/玉山", ["https://example.org/wiki/玉山"]),
        ("javascript:alert(1)//https://example.org", []),
        ("", []),
    ],
)
def test_wikipedia_is_credited_and_linked_only_to_the_web(tmp_path, url, links):
    passage = Passage(Source.WIKIPEDIA, "13", SUPPORT, title="玉山", url=url)
    html = page(tmp_path, [(ITEM, replace(ANSWER, evidence=(Citation(passage, SUPPORT),)))])
    assert html.figcaption.text.split()[:2] == ["維基百科Wikipedia", "玉山"]
    assert ("CC BY-SA" in html.figcaption.text) == bool(links)
    assert [link["href"] for link in html("a")] == links


def test_every_code_has_its_words():
    assert answer_words.FLAGS.keys() == set(Flag)
    assert answer_words.RULES.keys() == set(Rule)
    assert answer_words.SOURCES.keys() == set(Source)

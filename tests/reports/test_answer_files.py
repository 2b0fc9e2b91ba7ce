import csv
import json
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from openpyxl import load_workbook

from pipeline.errors import InputError
from pipeline.exams import item_to_json, read_exam, read_questions
from pipeline.records import (
    Answer,
    Basis,
    Citation,
    Flag,
    Item,
    Judgment,
    Key,
    Passage,
    Question,
    QuestionType,
    Rule,
    Source,
    Verdict,
)
from pipeline.reports.answers import words as answer_words
from pipeline.reports.answers.files import check_output, write_answers
from pipeline.reports.answers.record import answer_to_json
from pipeline.reports.answers.terminal import describe
from pipeline.reports.presentation import Presentation
from pipeline.words import Language, Words

CHINESE = Presentation(language=Language.CHINESE)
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
    basis=Basis.TEXTBOOK,
)
STATEMENT = Item(Question("8", "玉山在離島。", type=QuestionType.TRUE_FALSE), Key(("F",)))
DOUBTED = Answer("8", "T", (0.6, 0.4), 0.6, Rule.TRUE_FALSE, flags=(Flag.NOT_COVERED,))
ABSTAINED = Answer(
    "7", None, (), 0.0, Rule.ABSTAINED, flags=(Flag.TOO_LONG,), reason=Words("Too long.", "太長。")
)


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
        "basis": "textbook",
        "judgments": None,
    }
    assert (second["answer_text"], second["flags"]) == ("True", "not_covered")
    assert second["correct"] is False
    assert (third["answer"], third["confidence"], third["note"]) == (None, None, "Too long.")


def test_a_table_can_be_in_chinese(tmp_path):
    (row,) = table(tmp_path / "a.csv", [(STATEMENT, DOUBTED)], presentation=CHINESE)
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
    assert [grey.text for grey in quote.select(".unread")] == ["前一段。", "河川大多短而急。"]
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
    assert answer_words.BASES.keys() == set(Basis)
    assert answer_words.VERDICTS.keys() == set(Verdict)


def test_each_options_verdict_is_shown_everywhere(tmp_path):
    judgments = (
        Judgment(Verdict.NOT_STATED),
        Judgment(Verdict.SUPPORTED, 1, 0, SUPPORT, PARAGRAPH),
    )
    answer = replace(ANSWER, judgments=judgments)
    assert answer_to_json(ITEM, answer)["judgments"] == [
        {"verdict": "not_stated"},
        {"verdict": "supported", "support": SUPPORT, "document": "L2"},
    ]
    assert f"→ B. 濁水溪  [supported] {SUPPORT}" in describe(ITEM.question, answer)
    (row,) = table(tmp_path / "a.csv", [(ITEM, answer)], presentation=CHINESE)
    assert row["各選項的判斷"] == f"(A) [依據未提及]\n(B) [依據支持] {SUPPORT}"
    first, second = page(tmp_path, [(ITEM, answer)]).select("li .judgment")
    assert "依據未提及" in first.text and SUPPORT in second.text


def test_only_an_answer_that_does_not_rest_on_the_book_says_so(tmp_path):
    cards = page(tmp_path, [(ITEM, ANSWER), (STATEMENT, DOUBTED), (ITEM, ABSTAINED)])("article")
    assert ["不是課本" in card.text for card in cards] == [False, True, False]
    assert "not on the textbook" in describe(STATEMENT.question, DOUBTED)
    assert "not on the textbook" not in describe(ITEM.question, ANSWER)


def test_a_blanks_answer_is_text(tmp_path):
    item = Item(Question("9", "最長的河是（　　）。", type=QuestionType.FILL_IN), Key(("濁水溪",)))
    answer = replace(ANSWER, answer="濁水溪", scores=(), rule=Rule.FILL_IN)
    (row,) = table(tmp_path / "a.xlsx", [(item, answer)])
    assert (row["answer"], row["answer_text"], row["correct"]) == ("濁水溪", "濁水溪", True)
    html = page(tmp_path, [(item, answer)])
    assert html.strong.text.endswith("濁水溪") and not html("li")


def test_figures_are_inside_the_page_and_own_fields_stay(tmp_path):
    question = replace(ITEM.question, figures=(b"\x89PNG",))
    item = replace(ITEM, question=question, own_fields=(("grade", 5), ("rule", "mine")))
    assert page(tmp_path, [(item, ANSWER)]).img["src"] == "data:image/png;base64,iVBORw=="
    record = answer_to_json(item, ANSWER)
    assert (record["grade"], record["rule"]) == (5, "highest")


def test_a_chinese_table_has_the_papers_labels_and_no_english(tmp_path):
    paper = tmp_path / "paper.txt"
    paper.write_text("（２）7. 哪一條河最長？①淡水河②濁水溪", encoding="utf-8")
    [item] = read_questions([item_to_json(*read_exam(paper).items)], "saved").items
    first, second = table(
        tmp_path / "a.csv", [(item, ANSWER), (STATEMENT, DOUBTED)], presentation=CHINESE
    )
    assert (first["選項"], first["作答"], first["解答"]) == ("① 淡水河\n② 濁水溪", "②", "②")
    assert (second["作答"], second["解答"], first["出處"]) == (
        "對",
        "錯",
        "課本，河川，社會.pdf，第 12 頁",
    )
    assert [one.text for one in page(tmp_path, [(item, ANSWER)]).select(".letter")] == ["①", "②"]
    assert not item.own_fields


def test_labels_that_name_no_options_are_the_users_own():
    [item] = read_questions([item_to_json(ITEM) | {"labels": ["地理", "河川"]}], "saved").items
    assert (item.question.labels, item.own_fields) == ((), (("labels", ["地理", "河川"]),))


def test_files_name_the_exam_and_follow_the_page(tmp_path):
    shown = Presentation("期中考 R&D", Language.ENGLISH, "unsure", frozenset({"8"}))
    answered = [(ITEM, ANSWER), (STATEMENT, DOUBTED)]
    rows = table(tmp_path / "a.xlsx", answered, presentation=shown)
    assert [row["checked"] for row in rows] == [False, True]
    book = load_workbook(tmp_path / "a.xlsx")
    assert (book.properties.title, book.active.oddHeader.center.text) == (shown.name, "期中考 R&&D")
    html = page(tmp_path, answered, presentation=shown)
    assert shown.name in html.title.text and shown.name in html.h1.text
    assert [one["value"] for one in html.select("input[checked]")] == ["en", "unsure"]


def test_nothing_is_rounded_up_to_certainty(tmp_path):
    sure = replace(ANSWER, confidence=0.99999)
    assert table(tmp_path / "a.xlsx", [(ITEM, sure)])[0]["confidence"] < 1
    assert '">99%"' in load_workbook(tmp_path / "a.xlsx").active["F2"].number_format
    assert "100%" not in page(tmp_path, [(ITEM, sure)] * 300 + [(STATEMENT, DOUBTED)]).main.text


def test_a_groups_passage_is_printed_once(tmp_path):
    text = f"小明到了西螺。{SUPPORT}"
    cited = Citation(Passage(Source.EXAM, "", text), text, 1, SUPPORT)
    group = [
        (Item(replace(ITEM.question, id=name, passage=text)), replace(ANSWER, evidence=(cited,)))
        for name in "12"
    ]
    assert page(tmp_path, group).main.text.count("小明") == 1
    rows = table(tmp_path / "a.csv", group)
    assert (str(rows).count("小明"), rows[1]["passage"]) == (1, "As for question 1")


@pytest.mark.parametrize(
    ("name", "guard"), [("2-7", "\t"), ("1-2-3", "\t"), ("7", ""), ("G5-03", "")]
)
def test_an_id_is_no_date_to_excel(tmp_path, name, guard):
    item = Item(replace(ITEM.question, id=name))
    assert table(tmp_path / "a.csv", [(item, ANSWER)])[0]["id"] == name + guard


def test_a_neighbouring_paragraph_that_was_read_is_not_grey(tmp_path):
    before = replace(PARAGRAPH, text="讀過這句。沒讀這句。", number=0)
    answer = replace(ANSWER, evidence=(*ANSWER.evidence, Citation(before, "讀過這句。")))
    html = page(tmp_path, [(ITEM, answer)], lesson_of=lambda cited: [before, PARAGRAPH])
    spans = html.select_one(".context")("span")
    assert [(*one["class"], one.text) for one in spans] == [
        ("read", "讀過這句。"),
        ("unread", "沒讀這句。"),
    ]

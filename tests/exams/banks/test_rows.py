"""Banks in sheets, as teachers and quiz sites lay them out."""

import io
import random

import pytest
from openpyxl import drawing, load_workbook
from PIL import Image

from pipeline.exams import read_exam
from pipeline.records import Flag, QuestionType
from tests.documents.builders import write_xlsx
from tests.exams.readings import brief, ids, keys

STEM, ISLANDS = "哪裡有雙心石滬？", ["綠島", "澎湖", "蘭嶼"]
READING = [(STEM, "綠島|澎湖|蘭嶼", "B")]
BANK = [["題目", "A", "B", "C", "答案"], [STEM, *ISLANDS, "B"]]


@pytest.fixture
def book(tmp_path):
    def book(sheets, *merges, change=lambda book: None):
        path = write_xlsx(
            tmp_path / "a.xlsx", sheets if isinstance(sheets, dict) else {"甲": sheets}
        )
        opened = load_workbook(path)
        for cells in merges:
            opened.active.merge_cells(cells)
        change(opened)
        opened.save(path)
        return read_exam(path)

    return book


@pytest.mark.parametrize(
    ("rows", "merges"),
    [
        (
            [
                [None, "Quiz template"],
                [None, "Question - max 120 characters"]
                + [f"Answer {n} - max 75 characters" for n in (1, 2, 3, 4)]
                + ["Time limit (sec) – 5, 10, 20", "Correct answer(s) - choose at least one"],
                [1, STEM, *ISLANDS, None, 20, 2],
                [2],
            ],
            [],
        ),
        (
            [
                ["題幹", *(f"選項{n}{mark}" for n in (1, 2, 3) for mark in ("", "是否正確"))],
                [STEM, "綠島", 0, "澎湖", 1, "蘭嶼", 0],
            ],
            [],
        ),
        (
            [
                ["題目", "A", "是否正確", "B", "是否正確", "C", "是否正確"],
                [STEM, "綠島", "否", "澎湖", "是", "蘭嶼"],
            ],
            [],
        ),
        ([["題目", "選項", None, None, "答案"], BANK[1]], ["B1:D1"]),
        ([["題目", "選項", "選項", "選項", "答案"], BANK[1]], []),
        (
            [["題目", "選項", None, None, "答案"], [None, *"ABC"], BANK[1]],
            ["A1:A2", "B1:D1", "E1:E2"],
        ),
        (
            [["題目", "選項", "答案"], [STEM, "綠島", "B"], [None, "澎湖"], [None, "蘭嶼"]],
            ["A2:A4", "C2:C4"],
        ),
    ],
    ids=["kahoot", "marks", "bare marks", "merged", "repeated", "two rows", "an option a row"],
)
def test_every_layout_reads_the_same(book, rows, merges):
    exam = book(rows, *merges)
    assert (brief(exam), exam.problems, exam.notes) == (READING, (), ())


def test_a_passage_belongs_to_the_rows_that_it_is_merged_over(book):
    rows = [["題組題幹", *BANK[0]], ["遊記", *BANK[1]], [None, *BANK[1]], [None, *BANK[1]]]
    assert [item.question.passage for item in book(rows, "A2:A3").items] == ["遊記", "遊記", ""]


def test_an_ignored_column_of_text_gets_a_note(book):
    exam = book([[*BANK[0], "配分", "提示"], [*BANK[1], 2, "在西邊", "待審"]])
    assert brief(exam) == READING
    assert exam.notes == ("sheet 甲: columns of text that were ignored: 提示, H",)


def test_a_hidden_sheet_gives_keys_and_no_questions(book):
    def hide(opened):
        opened["舊"].sheet_state = opened["答案"].sheet_state = "hidden"

    keyless = [BANK[0][:-1], BANK[1][:-1], BANK[1][:-1]]
    listed = [["題號", "答案"], [1, "B"], [2, "C"]]
    exam = book({"甲": keyless, "舊": BANK, "答案": listed}, change=hide)
    assert keys(exam) == ["B", "C"]
    assert [note.split(", ")[1] for note in exam.notes] == ["and was left out", "and gave the keys"]


def test_a_picture_flags_the_question_of_its_row(book):
    picture = io.BytesIO()
    Image.new("RGB", (2, 2)).save(picture, "PNG")
    exam = book(
        [*BANK, BANK[1]], change=lambda b: b.active.add_image(drawing.image.Image(picture), "E3")
    )
    assert [item.question.flags for item in exam.items] == [(), (Flag.NEEDS_FIGURE,)]
    assert keys(exam) == ["B", "B"]


def test_a_sheet_of_blanks(book):
    rows = [
        ["題目", "答案1", "答案2"],
        ["雙心石滬在＿＿。", "澎湖", "七美"],
        ["（　）年，（　）人來到大員。", 1624, "荷蘭"],
    ]
    exam = book({"填充題": rows})
    assert {item.question.type for item in exam.items} == {QuestionType.FILL_IN}
    assert (ids(exam), keys(exam)) == (["1", "2.1", "2.2"], ["澎湖/七美", "1624", "荷蘭"])


@pytest.mark.parametrize(
    "rows",
    [
        [["題目", "答案"], ["拼板舟", "蘭嶼"], ["石滬", "澎湖"], [], ["左", "東"], ["右", "西"]],
        [["左欄", "右欄"], ["拼板舟", "蘭嶼"], ["石滬", "澎湖"]],
        [["題目", "A", "B", "答案"], ["拼板舟", "蘭嶼", "澎湖", "A"], ["石滬", None, None, "B"]],
        [["題目", "A", "B", "答案"], ["(1)拼板舟\n(2)石滬", "蘭嶼", "澎湖", "AB"]],
        [["題目", "答案"], ["A.蘭嶼 B.澎湖\n（ ）1.拼板舟\n（ ）2.石滬", "1-A 2-B"]],
    ],
)
def test_a_sheet_of_pairs(book, rows):
    exam = book({"配合題": rows})
    assert brief(exam)[:2] == [("拼板舟", "蘭嶼|澎湖", "A"), ("石滬", "蘭嶼|澎湖", "B")]
    assert exam.problems == ()


@pytest.mark.parametrize("seed", range(8))
def test_any_arrangement_gives_each_question_with_its_row(book, seed):
    chance = random.Random(seed)
    order = chance.sample(range(5), 5)
    margin = [None] * chance.randrange(3)
    rows = [["題庫"]] * chance.randrange(3) + [margin + [BANK[0][n] for n in order]]
    expected = []
    for _ in range(6):
        rows += [[]] * chance.randrange(3)
        cells = [STEM, *chance.sample(ISLANDS, 3), chance.choice("ABC")]
        rows.append(margin + [cells[n] for n in order])
        expected.append(((STEM, "|".join(cells[1:4]), cells[4]), ("甲", len(rows))))
    exam = book(rows)
    assert list(zip(brief(exam), (item.row for item in exam.items), strict=True)) == expected

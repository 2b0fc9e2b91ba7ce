"""Pages to lines: columns, running heads, blanks and vertical text."""

import pytest

from pipeline.corpus.textbooks.reading import read_textbook
from pipeline.documents.pdf.reading import read_pdf
from pipeline.exams import read_exam
from tests.documents.pdf.builders import column, frame, hill, rule, shown, table, write_pdf
from tests.exams.readings import RIVERS, brief, ids, keys

STEM = "臺灣最長的河是哪一條？"
OPTIONS = ["(A)淡水河 (B)濁水溪", "(C)高屏溪"]


def questions(*numbers):
    return [line for number in numbers for line in (f"{number}.{STEM}", *OPTIONS)]


@pytest.fixture
def pdf(tmp_path):
    return lambda *pages, name="a.pdf": write_pdf(tmp_path / name, *pages)


def test_two_columns_with_running_heads_and_a_logo(pdf):
    def page(first):
        head = [(230, 40, "山海國小社會科期末定期評量"), (290, 810, str(first))]
        right = column(questions(first + 2, first + 3), x=310)
        return [*head, hill(400, 600, 60, 60), *right, *column(questions(first, first + 1))]

    exam = read_exam(pdf(page(1), page(5)))
    assert (brief(exam), ids(exam)) == ([(STEM, RIVERS, None)] * 8, list("12345678"))
    assert not any(item.question.figures for item in exam.items)


@pytest.mark.parametrize("carried", [1, 2, 3, 4])
def test_a_second_column_of_a_few_lines(pdf, carried):
    lines = questions(1, 2, 3, 4)
    exam = read_exam(pdf(column(lines[:-carried]) + column(lines[-carried:], x=310)))
    assert brief(exam) == [(STEM, RIVERS, None)] * 4


def test_options_side_by_side_are_not_columns(pdf):
    left = [line for n in (1, 2, 3) for line in (f"{n}.{STEM}", "(A)淡水河", "(C)高屏溪")]
    right = [(310, 116 + 48 * n, "(B)濁水溪") for n in range(3)]
    assert brief(read_exam(pdf(column(left) + right))) == [(STEM, RIVERS, None)] * 3


def test_a_border_and_a_rule_between_columns_make_no_table(pdf):
    rules = [frame(30, 60, 535, 730), rule(300, 60, 300, 790)]
    touching = table(300, 200, [["河川", "長度"], ["甲", "186"]])
    page = [*rules, *column(questions(1, 2)), *column(questions(3, 4), x=310), *touching]
    exam = read_exam(pdf(page))
    assert brief(exam) == [(STEM, RIVERS, None)] * 4
    assert exam.items[3].question.passage == "河川 | 長度\n甲 | 186"


def test_questions_and_options_in_a_table_are_running_text(pdf):
    rows = [[f"1.{STEM}"], ["(A)淡水河 (B)濁水溪 (C)高屏溪"]]
    grid = table(50, 170, [["(A)淡水河", "(B)濁水溪"], ["(C)高屏溪", ""]], width=90)
    exam = read_exam(pdf([*table(50, 100, rows, width=300), (50, 160, f"2.{STEM}"), *grid]))
    assert brief(exam) == [(STEM, RIVERS, None)] * 2


def test_a_key_at_the_top_of_each_page_is_no_running_head(pdf):
    pages = [column(["答案：B"] * (n > 1) + questions(n), top=50) for n in (1, 2, 3)]
    assert keys(read_exam(pdf(*pages, column(["答案：B"], top=50)))) == ["B"] * 3


def test_a_letter_spaced_group_heading_at_the_top_of_each_page(pdf):
    passages = ["小安沿著河岸走到出海口。", "阿福在上游看見了峽谷。"]
    pages = [
        [
            shown(50, 50, "1-2為題組", style="4 Tc"),
            *column([passages[0], *questions(1, 2)], top=66),
        ],
        column(["3 - 4 為 題 組", passages[1], *questions(3, 4, 5)], top=50),
    ]
    read = [item.question.passage for item in read_exam(pdf(*pages)).items]
    assert read == [passages[0]] * 2 + [passages[1]] * 2 + [""]


def test_a_rule_is_a_blank_unless_it_underlines(pdf):
    page = [(50, 100, "臺灣最長的河是"), (170, 100, "，它向西流。")]
    rules = [rule(50, 102, 70, 102), rule(121, 102, 169, 102), rule(50, 300, 120, 300)]
    assert [line.text for line in read_pdf(pdf(page + rules)).lines] == [
        "臺灣最長的河是____，它向西流。"
    ]


@pytest.mark.parametrize("ruled", [False, True])
def test_a_grid_of_keys_is_read_by_position(pdf, ruled):
    rows = [["題號", "1", "2", "3"], ["答案", "C", "", "A"]]
    cells = [each for each in table(50, 100, rows) if ruled or not isinstance(each, str)]
    exam = read_exam(pdf(column(questions(1, 2, 3))), key=pdf(cells[::-1], name="key.pdf"))
    assert keys(exam) == ["C", None, "A"]


def test_a_vertical_page_is_read_from_the_right(pdf):
    text = "濁水溪發源於合歡山︐向西流入臺灣海峽︐沿岸是重要的稻米產區︒"
    page = [(500 - 16 * (n // 12), 620 + 10 * (n % 12), each) for n, each in enumerate(text)]
    passages = read_textbook(pdf([*page, (495, 810, "12")])).passages
    assert [passage.text for passage in passages] == [
        "濁水溪發源於合歡山，向西流入臺灣海峽，沿岸是重要的稻米產區。"
    ]


def test_a_table_beside_a_paragraph_follows_it_in_a_textbook(pdf):
    text = "臺灣的河川大多發源於中央山脈，向東西兩側流入海洋，其中最長的一條是中部的濁水溪。"
    lines = column([text[at : at + 14] for at in range(0, len(text), 14)])
    beside = table(220, 90, [["河川", "長度"], ["濁水溪", "186"]])
    read = [passage.text for passage in read_textbook(pdf(lines + beside)).passages]
    assert read[0] == text
    assert "濁水溪 | 186" in "\n".join(read[1:])


def test_text_that_is_printed_over_a_picture_is_still_read(pdf):
    banner, crest = hill(40, 30, 200, 50), hill(30, 90, 220, 190)
    path = pdf([banner, crest, shown(80, 70, "第一課河川", 16), *column(questions(1, 2, 3, 4))])
    assert [line.text for line in read_pdf(path).lines] == ["第一課河川", *questions(1, 2, 3, 4)]

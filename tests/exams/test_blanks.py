"""Fill-in questions, from pupils' and teachers' copies and as they are typed."""

import pytest

from pipeline.errors import InputError
from pipeline.exams import ProblemKind
from pipeline.exams.typed import typed_question, typed_questions
from tests.exams.readings import brief, ids, keys

RIVER = "最長的河是（　　）。"
PEAK = "（　　）是最高的山。"


@pytest.mark.parametrize("heading", ["三、填充題（每格2分）\n", "二、填一填\n", ""])
@pytest.mark.parametrize("blank", ["（　　）", "( )", "()", "______", "＿＿", "【　　】"])
def test_every_form_of_a_blank_reads_the_same(read, heading, blank):
    exam = read(f"{heading}1.最長的河是{blank}。\n2.{blank}是最高的山。（2分）")
    assert (brief(exam), exam.problems) == ([(RIVER, "", None), (PEAK, "", None)], ())
    assert {item.question.type for item in exam.items} == {"fill_in"}


@pytest.mark.parametrize(
    "text",
    [
        "1.最長的河是（ 濁水溪 ）。\n2.（　玉山　）是最高的山。",
        "1.最長的河是（濁水溪）。\n2.（玉山）是最高的山。",
        "1.最長的河是__濁水溪__。\n2.＿玉山＿是最高的山。",
        "1.最長的河是（\ufff9濁水溪\ufffb）。\n2.（　\ufff9玉山\ufffb　）是最高的山。",
        f"1.{RIVER}\n答案：濁水溪\n2.{PEAK}答：玉山",
        f"1.{RIVER}\n【答案】濁水溪\n【解析】它流經彰化。\n2.{PEAK}\n　解答 　玉山",
        f"{RIVER}\n答案：濁水溪\n{PEAK}\n答案：玉山",
        "1.最長的河是　　　　。答案：濁水溪\n（ 玉山 ）2.是最高的山。",
    ],
)
def test_the_key_of_a_blank_leaves_the_stem(read, text):
    exam = read(f"一、填充題\n{text}")
    assert (brief(exam), exam.problems) == ([(RIVER, "", "濁水溪"), (PEAK, "", "玉山")], ())


@pytest.mark.parametrize(
    "text",
    [
        "1.（ 1624 ）年，（ 荷蘭 ）人來臺。",
        "1.（　）年，（　）人來臺。\n答案：1624、荷蘭",
        "1.____年，____人來臺。\n答案：1624　荷蘭",
        "1.（ ① ）年，（ ② ）人來臺。\n答案：①1624 ②荷蘭",
        "1.__(1)__年，__(2)__人來臺。\n答案：(1)1624；(2)荷蘭",
        "1.（ 1 ）年，（ 2 ）人來臺。\n答案：1624，荷蘭",
    ],
)
def test_each_blank_is_a_question_that_hides_the_other_keys(read, text):
    exam = read(f"一、填空题\n{text}")
    assert brief(exam) == [
        ("（　　）年，＿＿人來臺。", "", "1624"),
        ("＿＿年，（　　）人來臺。", "", "荷蘭"),
    ]
    assert (ids(exam), exam.problems) == (["1.1", "1.2"], ())


def test_words_between_blanks_and_asides_are_no_keys(read):
    exam = read("一、填空题\n1.长江流经____高原注入____。\n2.玉山（主峰）在____县。")
    assert keys(exam) == [None] * 3
    assert exam.items[2].question.stem == "玉山（主峰）在（　　）县。"


@pytest.mark.parametrize(
    ("key", "accepted"),
    [
        ("臺南（或安平）", ("臺南", "安平")),
        ("臺南／安平", ("臺南", "安平")),
        ("1/3", ("1/3",)),
        ("對馬海峽", ("對馬海峽",)),
        ("世界貿易組織（WTO）", ("世界貿易組織（WTO）",)),
    ],
)
def test_a_blank_may_accept_several_texts(read, key, accepted):
    assert read(f"1.它是（　）。\n答案：{key}").items[0].key.accepted == accepted


def test_a_key_with_too_few_parts_goes_to_no_blank(read):
    exam = read("一、填充題\n1.（　）年，（　）人來臺。\n答案：荷蘭")
    assert (keys(exam), [p.kind for p in exam.problems]) == ([None, None], [ProblemKind.KEY])


@pytest.mark.parametrize("text", ["請說明原因：________", "下列何者正確（　）", "它是（ B ）。"])
def test_a_line_to_write_on_or_a_slot_is_no_blank(read, text):
    exam = read(f"1.{RIVER}\n2.{text}")
    assert (len(exam.items), len(exam.problems)) == (1, 1)


@pytest.mark.parametrize("marks", [("（ 1 ）", "（ 2 ）", "（ 3 ）"), (" ① ", " ② ", " ③ ")])
def test_blanks_that_are_numbered_through_a_section(read, marks):
    paper = "一、填充題\n1.最高的山是{}，最長的河是{}。 2.荷蘭人在{}年來臺。".format(*marks)
    assert keys(read(paper)) == [None] * 3
    assert keys(read(paper, key="1.玉山 2.濁水溪 3.1624")) == ["玉山", "濁水溪", "1624"]
    assert keys(read(paper, key="1.玉山 2.濁水溪 3.1624 4.安平")) == [None] * 3


def test_an_aside_in_a_teachers_copy_is_no_key(read):
    exam = read("一、填空题\n1.全国有（56）个民族（不含未识别民族）。")
    assert brief(exam) == [("全国有（　　）个民族（不含未识别民族）。", "", "56")]


def test_typed_blanks():
    assert typed_question("最長的河是____。").stem == RIVER
    assert typed_question(PEAK).type == "fill_in"
    assert typed_question("臺灣是島。（　）").type == "true_false"
    assert typed_question("3.（　）臺灣是島。").type == "true_false"
    assert typed_question("臺灣加入了（ WTO ）。").type == "true_false"
    assert typed_question(RIVER, ["淡水河", "濁水溪"]).type == "single"
    assert [question.id for question in typed_questions("（　）年，（　）人來臺。")] == [
        "1.1",
        "1.2",
    ]
    with pytest.raises(InputError, match="2 questions"):
        typed_question("（　）年，（　）人來臺。")

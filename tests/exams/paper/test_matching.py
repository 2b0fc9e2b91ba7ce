"""Matching questions, wherever their list stands."""

import pytest

from pipeline.exams.typed import typed_questions
from tests.exams.readings import brief, ids, keys

LIST = "玉山|濁水溪|日月潭"
MATCHED = [("最長的河", LIST, "B"), ("最高的山", LIST, "A")]


@pytest.mark.parametrize(
    "text",
    [
        "三、配合題\nA.玉山 B.濁水溪 C.日月潭\n（ B ）1.最長的河\n（ A ）2.最高的山",
        "三、配合題：(A)玉山(B)濁水溪(C)日月潭\n(B)1.最長的河　(A)2.最高的山",
        "三、配合題（請填代號）\n1.（乙）最長的河\n2.（甲）最高的山\n"
        "甲、玉山　乙、濁水溪　丙、日月潭",
        "三、請填入代號：每題2分\nㄅ.玉山\nㄆ.濁水溪\nㄇ.日月潭\n"
        "1.最長的河（ ㄆ ）\n2.最高的山（ ㄅ ）",
        "三、配合題\n__B__1.最長的河 __A__2.最高的山\n參考選項：(A)玉山 (B)濁水溪 (C)日月潭",
        "三、連連看\n7.連起來。\n最長的河　　玉山\n最高的山　　濁水溪\n\t日月潭\n"
        "參考答案\n三、連連看\n7.最長的河——濁水溪；最高的山——玉山",
        "三、配合題\n①玉山②濁水溪③日月潭\n（ ２ ）最長的河\n（ １ ）最高的山",
        "三、配對題\n（ B ）1.最長的河\tA.玉山\n（ A ）2.最高的山\tB.濁水溪\n\tC.日月潭",
        "三、連連看\n1.最長的河 ●　　● A.玉山\n2.最高的山 ●　　● B.濁水溪\n● C.日月潭\n"
        "答案：1-B 2-A",
        "连线题\n最長的河\t玉山\n最高的山\t濁水溪\n\t日月潭\n答案：最長的河—濁水溪；最高的山—玉山",
        "三、配合題\nA.玉山 B.濁水溪 C.日月潭\n（　）1.最長的河\n（　）2.最高的山\n答案：1.B 2.A",
        "1.請填入代號：A.玉山 B.濁水溪 C.日月潭\n（　）(1)最長的河\n（　）(2)最高的山\n"
        "解答 (1)B；(2)A",
    ],
)
def test_each_item_chooses_from_the_shared_list(read, text):
    exam = read(text)
    assert (brief(exam), exam.problems) == (MATCHED, ())
    assert {item.question.type for item in exam.items} == {"single"}


def test_each_set_has_its_own_list(read):
    exam = read(
        "一、配合題\n1.找出景點：\n甲、玉山 乙、淡水河\n（乙）(1)河\n（甲）(2)山\n"
        "2.找出城市：\n甲、臺北 乙、高雄\n（甲）(1)北部\n（乙）(2)南部"
    )
    assert (ids(exam), keys(exam)) == (["1.1", "1.2", "2.1", "2.2"], list("BAAB"))
    assert brief(exam)[2][:2] == ("北部", "臺北|高雄")


def test_blanks_with_a_list_of_words_are_choices(read):
    exam = read("一、選詞填空\nA.玉山 B.濁水溪\n1.最長的河是（ B ）。\n2.（　）是最高的山。")
    assert brief(exam) == [
        ("最長的河是（　　）。", "玉山|濁水溪", "B"),
        ("（　　）是最高的山。", "玉山|濁水溪", None),
    ]


def test_a_choice_among_pairings_is_one_question(read):
    exam = read("1.下列配對何者正確？甲、玉山 乙、淡水河 (A)甲是河 (B)乙是河")
    assert [each[1] for each in brief(exam)] == ["甲是河|乙是河"]


def test_typed_matching():
    questions = typed_questions("A.玉山 B.濁水溪 C.日月潭\n（　）1.最長的河\n（　）2.最高的山")
    assert [(q.stem, "|".join(q.options)) for q in questions] == [each[:2] for each in MATCHED]

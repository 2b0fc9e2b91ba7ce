import random

import pytest

from pipeline.checking import duplicates
from pipeline.checking.duplicates import repeated_options, repeated_questions
from pipeline.records import QuestionType
from tests.checking.made import RIVERS, choice, statement

STEM = "臺灣最長的河川是哪一條？"


def blank(stem, key="濁水溪"):
    return choice(key, stem, (), type=QuestionType.FILL_IN)


@pytest.mark.parametrize(
    "options",
    [
        ("臺北", "台北"),
        ("１８９５年", "1895年。"),
        ("三百公尺", "300公尺"),
        ("政府的政策", "政府政策"),
    ],
)
def test_options_that_say_the_same(options):
    [remark] = repeated_options(choice("A", options=("其他", *options)).question)
    assert "(B) and (C)" in remark.words


@pytest.mark.parametrize(
    "options",
    [
        ("1895年", "1896年"),
        ("3.5%", "35%"),
        ("-5度", "5度"),
        ("1/2", "12"),
        ("甲>乙", "甲<乙"),
        ("甲、乙", "乙、甲"),
        ("①②", "①③"),
        ("一二三", "一三二"),
        ("人口增加", "人口不增加"),
        ("[圖]", "[圖]"),
        ("？", "！"),
    ],
)
def test_options_that_differ_on_purpose(options):
    assert not list(repeated_options(choice("A", options=options).question))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (choice("B", STEM), choice("C", "台湾最长的河川是哪一条?", RIVERS[::-1], "2")),
        (choice("B", STEM), choice("B", "請問哪一條河川是臺灣最長的？", name="2")),
        (choice("B", STEM), choice("A", STEM, ("濁水溪", "大甲溪"), "2")),
        (choice("B", STEM), choice(None, STEM, name="2")),
        (statement("玉山是臺灣最高的山。"), statement("玉山是台灣最高的一座山", name="2")),
    ],
)
def test_twins_name_each_other(one, other):
    found = repeated_questions([one, statement("鹿港在彰化。", name="3"), other])
    assert {at: remark.words.split()[1] for at, remark in found.items()} == {0: "2", 2: "1"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (choice("B", STEM), choice("C", "臺灣最寬的河川是哪一條？")),
        (choice("A", "下列何者正確？"), choice("A", "下列何者正確？", ("玉山最高", "雪山最高"))),
        (blank("河有（　　）和＿＿。"), blank("河有＿＿和（　　）。", "高屏溪")),
        (choice("A", "", passage="文"), choice("B", "", name="2", passage="文")),
        (choice("B", STEM, passage="甲文"), choice("B", STEM, passage="乙文")),
        (choice("B", STEM, figures=(b"a",)), choice("B", STEM, figures=(b"b",))),
        (choice("B", "[圖]是哪一條河？"), choice("B", "[圖]是哪一條河？", name="2")),
        (choice("C", STEM, ("甲", "乙", "以上皆是")), choice("C", STEM, ("丙", "丁", "以上皆是"))),
        (statement("這條鐵路在1891年全線通車。"), statement("這條鐵路在1908年全線通車。")),
    ],
)
def test_questions_that_only_look_alike(one, other):
    assert not repeated_questions([one, other])


def test_a_copy_is_doubted_more_than_its_original_unless_their_keys_differ():
    same = repeated_questions([choice("B"), choice("B")])
    assert same[0].doubt < same[1].doubt
    for remark in repeated_questions([choice("B"), choice("C")]).values():
        assert "another key" in remark.words and remark.doubt == same[1].doubt


def test_each_question_is_compared_with_only_a_few(monkeypatch):
    chance, compared = random.Random(0), []
    monkeypatch.setattr(duplicates, "likeness", lambda *pair: compared.append(pair) or 0)
    words = ["".join(chance.choices("山河海湖城鄉米茶", k=12)) for _ in range(1000)]
    repeated_questions([statement(f"下列敘述：{text}") for text in words])
    assert 1000 < len(compared) <= 4 * 1000

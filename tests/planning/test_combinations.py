import random

import pytest

from pipeline.planning.combinations import Combination, read_combination
from pipeline.records import Question

CITIES = ("臺南", "基隆", "屏東")


def read(stem, options, passage=""):
    return read_combination(Question("1", stem, tuple(options.split()), passage=passage))


def test_options_become_sets_of_items():
    found = read("哪些在南部？甲、臺南 乙、基隆 丙、屏東", "僅甲 甲和丙 以上皆非 乙、丙 以上皆是")
    choices = ((0,), (0, 2), (), (1, 2), (0, 1, 2))
    assert found == Combination("哪些在南部？", CITIES, choices, ordered=False)


@pytest.mark.parametrize(
    ("stem", "options", "rest"),
    [
        ("(甲)臺南(乙)基隆(丙)屏東，以上哪些在南部？", "甲乙 甲丙", "以上哪些在南部？"),
        ("甲.臺南；乙.基隆；丙.屏東。哪些在南部？", "甲乙 甲丙", "哪些在南部？"),
        ("哪些在南部？\n甲 臺南\n乙 基隆\n丙 屏東", "只有甲 甲丙皆是", "哪些在南部？"),
        ("在南部的是①臺南②基隆③屏東", "①② ①③", "在南部的是"),
        ("哪些在南部？ㄅ.臺南 ㄆ.基隆 ㄇ.屏東？", "ㄅㄆ ㄅㄇ", "哪些在南部？"),
        ("在南部的是：a臺南；b基隆；c屏東", "ab ac", "在南部的是："),
        ("哪些在南部？(1)臺南 (2)基隆 (3)屏東", "(1)(2) 1、3", "哪些在南部？"),
        ("哪些在南部？㈠臺南㈡基隆㈢屏東", "㈠㈡ ㈠㈢", "哪些在南部？"),
        (
            "甲午年出遊：甲、臺南 乙、基隆 丙、屏東，哪些在南部？",
            "甲乙 甲丙",
            "甲午年出遊：哪些在南部？",
        ),
    ],
)
def test_list_styles(stem, options, rest):
    found = read(stem, options)
    assert (found.stem, found.items, found.choices[1]) == (rest, CITIES, (0, 2))


def test_items_in_the_passage():
    found = read("哪些在南部？", "甲乙 甲丙", passage="甲、臺南\n乙、基隆\n丙、屏東")
    assert (found.stem, found.items) == ("哪些在南部？", CITIES)


def test_items_keep_their_commas_and_years():
    found = read("甲.1624年，荷蘭人來臺 乙.1895年，日本治臺，請問哪些正確？", "甲 乙 甲乙")
    assert found.items == ("1624年，荷蘭人來臺", "1895年，日本治臺")


@pytest.mark.parametrize("options", ["乙丙甲 甲乙丙", "乙→丙→甲 甲→丙", "乙丙甲 丙甲"])
def test_orders(options):
    found = read("(甲)日治 (乙)荷治 (丙)清領，依先後排列", options)
    assert (found.ordered, found.choices[0], found.items[2]) == (True, (1, 2, 0), "清領")


@pytest.mark.parametrize(
    ("stem", "options"),
    [
        ("哪裡最熱？", "臺南 基隆"),
        ("圖中甲、乙、丙三地，哪裡最熱？", "甲 乙 丙"),
        ("图中①②③三地，哪里最热？", "① ② ③"),
        ("图中①、②和③三地，哪里最热？", "① ② ③"),
        ("甲、臺南 乙、基隆，哪些在南部？", "甲乙 甲丙"),
        ("甲、臺南 乙、基隆，何者正確？", "甲比較熱 乙比較熱"),
        ("一年有幾季？", "1 2 3 4"),
        ("有幾個在南部？(1)臺南 (2)基隆 (3)屏東", "1 2 3"),
        ("玉山在臺灣。", ""),
    ],
)
def test_other_questions_are_left_alone(stem, options):
    assert read(stem, options) is None


def test_a_dash_typed_as_the_numeral_one_joins_an_order():
    combination = read("先後順序是？①播種 ②收割 ③插秧", "①一③一② ②一①一③")
    assert (combination.choices, combination.ordered) == (((0, 2, 1), (1, 0, 2)), True)


def test_any_written_list_is_read_back():
    chance = random.Random(0)
    words = ["稻米", "茶葉", "樟腦", "蔗糖", "鹿皮", "香蕉", "3C產品"]
    for _ in range(200):
        labels = chance.choice(["甲乙丙丁戊", "①②③④⑤", "ㄅㄆㄇㄈㄉ"])
        items = tuple(chance.sample(words, chance.randint(3, 5)))
        style, gap = chance.choice(["{}、", "（{}）", "{}："]), chance.choice([" ", "；", "\n"])
        listed = gap.join(style.format(labels[n]) + item for n, item in enumerate(items))
        stem = chance.choice([f"哪些曾外銷？{listed}", f"{listed}。哪些曾外銷？"])
        choices = tuple(tuple(sorted(chance.sample(range(len(items)), 2))) for _ in range(4))
        joint = chance.choice(["", "、", "和"])
        options = " ".join(joint.join(labels[n] for n in choice) for choice in choices)
        assert read(stem, options) == Combination("哪些曾外銷？", items, choices, False), stem

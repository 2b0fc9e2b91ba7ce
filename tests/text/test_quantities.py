import math
import random

import pytest

from pipeline.text.aligned import aligned
from pipeline.text.quantities.quantity import Bound, Dimension, agreement
from pipeline.text.quantities.reading import quantities

DIGITS = "零一二三四五六七八九"


def only(text):
    [quantity] = quantities(text)
    return quantity


@pytest.mark.parametrize(
    ("text", "dimension", "low", "high"),
    [
        ("兩萬五", Dimension.NUMBER, 25000, 25000),
        ("兩萬零五人", Dimension.PEOPLE, 20005, 20005),
        ("2萬3千人", Dimension.PEOPLE, 23000, 23000),
        ("人口有1.2億", Dimension.PEOPLE, 1.2e8, 1.2e8),
        ("３，９５２公尺", Dimension.LENGTH, 3952, 3952),
        ("二十三點五度", Dimension.DEGREE, 23.5, 23.5),
        ("零下5℃", Dimension.DEGREE, -5, -5),
        ("三四百公頃", Dimension.AREA, 3e6, 4e6),
        ("3到5萬人", Dimension.PEOPLE, 30000, 50000),
        ("15歲至64歲", Dimension.AGE, 15, 64),
        ("六成五", Dimension.SHARE, 0.65, 0.65),
        ("百分之七", Dimension.SHARE, 0.07, 0.07),
        ("四分之三", Dimension.SHARE, 0.75, 0.75),
        ("一半", Dimension.SHARE, 0.5, 0.5),
        ("兩年半", Dimension.DURATION, 2.5, 2.5),
        ("三個世紀", Dimension.DURATION, 300, 300),
        ("統治了38年", Dimension.DURATION, 38, 38),
        ("民國三十四年", Dimension.TIME, 1945, 1945),
        ("民國元年", Dimension.TIME, 1912, 1912),
        ("民國前一年", Dimension.TIME, 1911, 1911),
        ("一九○○年", Dimension.TIME, 1900, 1900),
        ("①1895 年", Dimension.TIME, 1895, 1895),
        ("光緒二十一年", Dimension.TIME, 1895, 1895),
        ("乾隆元年", Dimension.TIME, 1736, 1736),
        ("昭和20年", Dimension.TIME, 1945, 1945),
        ("公元前221年", Dimension.TIME, -221, -221),
        ("十九世紀", Dimension.TIME, 1801, 1900),
        ("西元前三世紀", Dimension.TIME, -300, -201),
        ("第十九世紀", Dimension.TIME, 1801, 1900),
        ("第19世紀", Dimension.TIME, 1801, 1900),
        ("西元前第三世紀", Dimension.TIME, -300, -201),
        ("20世纪80年代", Dimension.TIME, 1980, 1989),
        ("民國六十年代", Dimension.TIME, 1971, 1980),
        ("日治時期", Dimension.TIME, 1895, 1945),
        ("二月", Dimension.DAY, 32, 59),
        ("正月十五", Dimension.DAY, 15, 15),
        ("下午三點半", Dimension.CLOCK, 15.5, 15.5),
    ],
)
def test_reading(text, dimension, low, high):
    quantity = only(text)
    assert (quantity.dimension, quantity.low, quantity.high) == pytest.approx(
        (dimension, low, high)
    )


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("民國68年通車，九十年起停駛", [1979, 2001]),
        ("民國26年開戰，歷時38年", [1937]),
        ("民國50～99年", [1961, 2010]),
        ("某人（1836～1896）", [1836, 1896]),
        ("1894年開戰，隔年議和，三年後設廠", [1894, 1895, 1898]),
    ],
)
def test_a_year_takes_its_calendar_from_the_text_before(text, years):
    assert [one.low for one in quantities(text) if one.dimension is Dimension.TIME] == years


@pytest.mark.parametrize(
    "text", ["一起去", "十分重要", "千萬不要", "三民主義", "哪一年", "五年級", "一樣"]
)
def test_words_that_hold_a_numeral_are_no_quantities(text):
    assert quantities(text) == ()


@pytest.mark.parametrize(
    ("claim", "fact", "agrees"),
    [
        ("24公里", "二萬四千公尺", True),
        ("約四百人", "386人", True),
        ("約四百人", "520人", False),
        ("三十多萬人", "35萬人", True),
        ("將近五萬人", "五萬一千人", False),
        ("超過一半", "六成", True),
        ("不到全國的一半", "六成", False),
        ("超過200天", "200天", False),
        ("200天", "200多天", True),
        ("六十歲以上", "年滿65歲", False),
        ("二十歲", "18歲以上", None),
        ("1945年", "民國34年", True),
        ("十九世紀", "1900年", True),
        ("十九世紀初", "1895年", False),
        ("1895年", "十九世紀", None),
        ("1900年以前", "光緒二十年", True),
        ("距今約五千年", "三千年前", False),
        ("十月", "10月25日", True),
    ],
)
def test_agreement(claim, fact, agrees):
    fit = agreement(only(claim), only(fact))
    assert (None if fit is None else fit > 0) is agrees


def spell(number):
    if number >= 10000:
        rest = number % 10000
        return spell(number // 10000) + "萬" + "零" * (0 < rest < 1000) + spell(rest) * (rest > 0)
    words = "".join(
        DIGITS[int(digit)] + place * (digit != "0")
        for digit, place in zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    )
    return words.replace("零零", "零").strip("零")


def test_any_spelled_number_is_read_back():
    chance = random.Random(0)
    for _ in range(500):
        number = chance.randrange(1, 10 ** chance.randint(1, 8))
        for written in (spell(number), f"{number:,}", str(number)):
            quantity = only(f"共有{written}戶")
            assert (quantity.low, quantity.bound) == (number, Bound.EXACT), written


def test_any_text_gives_finite_quantities_inside_it():
    chance = random.Random(0)
    pieces = [
        *"0123456789.,%~()/○零一兩十百萬億點半多成年月日第約至",
        "民國",
        "世紀",
        "分之",
        "年代",
        "前",
    ]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 12)))
        assert len(aligned(text)) == len(text)
        for quantity in quantities(text):
            assert 0 <= quantity.start < quantity.end <= len(text), text
            assert math.isfinite(quantity.value), text
            assert quantity.low <= quantity.high, text

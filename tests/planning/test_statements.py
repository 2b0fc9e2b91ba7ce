import random

import pytest

from pipeline.planning.negation import is_negated
from pipeline.planning.rewording import declarative
from pipeline.planning.statements import affirm
from pipeline.text.folding import fold


@pytest.mark.parametrize(
    ("negative", "plain"),
    [
        ("玉山不是臺灣最高的山。", "玉山是臺灣最高的山。"),
        ("玉山並非臺灣最高的山", "玉山是台湾最高的山"),
        ("玉山並不是火山", "玉山是火山"),
        ("玉山「不是」火山", "玉山是火山"),
        ("臺灣並非位於亞洲", "臺灣位於亞洲"),
        ("墾丁不在臺灣的南部", "墾丁在臺灣的南部"),
        ("澎湖不屬於直轄市", "澎湖屬於直轄市"),
        ("颱風不會帶來豪雨", "颱風會帶來豪雨"),
        ("地震時，我們不可以搭電梯。", "地震時，我們可以搭電梯。"),
        ("不可以在走廊奔跑", "可以在走廊奔跑"),
        ("臺灣沒有高大的山脈", "臺灣有高大的山脈"),
        ("臺灣的河川無法航行", "臺灣的河川能航行"),
        ("國民不需要納稅", "國民需要納稅"),
        ("國民不必納稅", "國民需要納稅"),
        ("南投縣不靠海", "南投縣靠海"),
        ("臺灣的雨量不豐富", "臺灣的雨量豐富"),
        ("縣議會不負責審查預算", "縣議會負責審查預算"),
        ("潮汐與月球無關", "潮汐與月球有關"),
        ("插隊是不對的行為", "插隊是對的行為"),
        ("不同的族群不能通婚", "不同的族群能通婚"),
        ("並非所有縣都靠海", "所有縣都靠海"),
        ("「玉山是火山」的說法是錯的。", "玉山是火山。"),
        ("玉山是火山，這句話不正確", "玉山是火山"),
    ],
)
def test_a_negated_statement_flips(negative, plain):
    assert affirm(negative) == (fold(plain), True)
    assert affirm(plain) == (fold(plain), False)


@pytest.mark.parametrize(
    ("double", "plain"),
    [
        ("玉山並非不是高山", "玉山是高山"),
        ("臺灣不是沒有火山", "臺灣有火山"),
        ("國民不能不納稅", "國民必須納稅"),
        ("「玉山不是高山」的說法是錯的", "玉山是高山"),
    ],
)
def test_two_negations_cancel(double, plain):
    assert affirm(double) == (fold(plain), False)


@pytest.mark.parametrize(
    "statement",
    [
        "各地的習俗不同",
        "埃及位於非洲",
        "如果不下雨，水庫就會缺水",
        "為了不浪費水，我們隨手關水龍頭",
        "帶著地圖才不會迷路",
        "牌子上寫著「不得進入」",
        "不遵守交通規則會被罰款",
        "不吃豬肉是伊斯蘭教的戒律",
        "政府照顧沒有工作的人",
        "熬夜會讓人不健康",
        "有些縣市不靠海",
        "這些縣市都不靠海",
        "玉山不是火山，而是褶皺山",
        "我們應該排隊，不可以插隊",
        "總統的任期是八年，不是六年",
        "玉山位於日本，不是火山",
        "努力不一定成功",
        "哥白尼的說法是對的",
        "",
    ],
)
def test_other_negations_stay(statement):
    assert affirm(statement) == (fold(statement), False)


@pytest.mark.parametrize(
    ("stem", "option", "statement"),
    [
        ("請問臺灣最高的山是哪一座？", "玉山", "臺灣最高的山是玉山。"),
        ("下列何者是直轄市？", "臺中市", "臺中市是直轄市。"),
        ("哪一條河川最長？", "濁水溪", "濁水溪最長。"),
        ("誰趕走了荷蘭人？", "鄭成功", "鄭成功趕走了荷蘭人。"),
        ("看到濃煙可以向哪一個單位報案？", "消防隊", "看到濃煙可以向消防隊報案。"),
        ("四周高、中間低的地形稱為什麼？", "盆地。", "四周高、中間低的地形稱為盆地。"),
        ("總統一任幾年？", "4年", "總統一任4年。"),
        ("地震時應該怎麼做？", "躲在桌下", "地震時應該躲在桌下。"),
        ("下列關於玉山的敘述，何者正確？", "它在臺灣", "關於玉山，它在臺灣。"),
        ("长江注入的海是（ ）", "东海", "长江注入的海是东海。"),
        ("為什麼會有四季？", "地軸傾斜", None),
        ("下列何者不是直轄市？", "基隆市", None),
        ("哪一座是高山？", "以上皆是", None),
        ("誰在哪裡登陸？", "鄭成功", None),
        ("總統一任幾年？", "沒有限制", None),
    ],
)
def test_declarative(stem, option, statement):
    assert declarative(stem, option) == statement


def test_any_text_is_accepted():
    pieces = [*"不是幾的錯「」()，。？①山\n", "沒有", "哪一項", "為何", "說法", "並非", "除了"]
    chance = random.Random(0)
    for _ in range(1000):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 9)))
        assert is_negated(text) == is_negated(fold(text)) or "①" in text
        assert affirm(text) == affirm(fold(text))
        assert "玉山" in (declarative(text, "玉山") or "玉山")

import random

import pytest

from pipeline.evidence.blanks import FEATURES, fillings
from pipeline.evidence.blanks.cloze import Cloze, read_cloze
from pipeline.records import Evidence, Passage, Source

TEXTS = (
    "青埔鎮最長的河川是烏石溪，全長32公里。居民引溪水灌溉，種植稻米、甘蔗和花生。",
    "民國五十六年，青埔大橋通車。每年三月的「迎神祭」吸引許多遊客。",
    "攔沙壩：是指建在上游、用來擋住土石的矮牆。",
    "镇上第一所书院由林秋水创办，后来改为小学。",
)
HITS = [Evidence(Passage(Source.TEXTBOOK, "town", text, at), 0.25) for at, text in enumerate(TEXTS)]


@pytest.mark.parametrize(
    ("stem", "key"),
    [
        ("（　　）是青埔鎮最長的河。", "烏石溪"),
        ("青埔鎮最長的河是（　　）溪。", "烏石"),
        ("烏石溪的長度有（　　）公里。", "32"),
        ("青埔大橋在民國（　　）年開放通行。", "五十六"),
        ("遊客在三月來參加（　　）。", "迎神祭"),
        ("當地的作物有稻米、（　　）和花生。", "甘蔗"),
        ("上游擋土石的矮牆叫做（　　）。", "攔沙壩"),
        ("誰創辦了鎮上的第一所書院？（　　）", "林秋水"),
    ],
)
def test_the_key_comes_first_as_the_book_writes_it(stem, key):
    assert fillings(stem, HITS)[0].text == key


@pytest.mark.parametrize(
    ("stem", "cloze"),
    [
        ("＿＿和（　　）是作物。", Cloze("__和", "是作物。")),
        ("最長的河是____。", Cloze("最长的河是", "。")),
        ("哪一條河最長？（　　）", Cloze("", "河最长")),
        ("最長的河是：", Cloze("最长的河是", "")),
    ],
)
def test_the_gap(stem, cloze):
    assert read_cloze(stem) == cloze


def test_nothing_fills_a_blank_without_evidence_like_its_stem():
    assert fillings("（　　）是最長的河。", []) == []
    assert fillings("ＤＮＡ（　　）", HITS) == []


def test_fillings_are_distinct_ranked_and_verbatim():
    chance = random.Random(0)
    for _ in range(40):
        text = chance.choice(TEXTS)
        cut = chance.randrange(len(text))
        found = fillings(f"{text[:cut]}（　　）{text[cut + 3 :]}", HITS, most=4)
        assert 0 < len({one.text for one in found}) == len(found) <= 4
        assert all(one.text in one.sentence in one.passage.text for one in found)
        assert all(tuple(one.features) == FEATURES for one in found)
        chances = [one.features["span"] for one in found]
        assert chances == sorted(chances, reverse=True)

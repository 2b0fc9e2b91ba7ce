"""Reign periods, dynasties and other named stretches of history, in Western years."""

from __future__ import annotations

from pipeline.text.aligned import aligned

_REIGNS = (
    "貞觀 627 649, 開元 713 741, 天寶 742 756, 洪武 1368 1398, 永樂 1403 1424, 宣德 1426 1435, "
    "嘉靖 1522 1566, 隆慶 1567 1572, 萬曆 1573 1620, 天啟 1621 1627, 崇禎 1628 1644, "
    "永曆 1647 1683, 順治 1644 1661, 康熙 1662 1722, 雍正 1723 1735, 乾隆 1736 1795, "
    "嘉慶 1796 1820, 道光 1821 1850, 咸豐 1851 1861, 同治 1862 1874, 光緒 1875 1908, "
    "宣統 1909 1912, 明治 1868 1912, 大正 1912 1926, 昭和 1926 1989, 平成 1989 2019"
)
_DYNASTIES = (
    "夏 -2070 -1600, 商 -1600 -1046, 周 -1046 -256, 秦 -221 -206, 漢 -202 220, 晉 266 420, "
    "隋 581 618, 唐 618 907, 宋 960 1279, 元 1271 1368, 明 1368 1644, 清 1644 1912"
)
# Prehistory's ages begin at other times in every region. These serve to put them in order.
_PERIODS = (
    "舊石器 -50000 -5001, 新石器 -5000 -1, 金屬器|鐵器時代 0 1600, 史前 -50000 1600, "
    "西周 -1046 -771, 東周 -770 -256, 春秋時 -770 -476, 戰國時 -475 -221, 西漢 -202 8, "
    "東漢 25 220, 三國時 220 280, 西晉 266 316, 東晉 317 420, 南北朝 420 589, 五代十國 907 979, "
    "北宋 960 1127, 南宋 1127 1279, 明末清初 1620 1683, 明清 1368 1912, 晚清 1840 1912, "
    "大航海時 1500 1662, 荷西|荷治|荷據|荷蘭統治|荷蘭人統治|荷蘭時 1624 1662, "
    "明鄭|鄭氏時|鄭氏治臺|鄭氏統治|鄭氏政權 1661 1683, 清領|清治|清廷統治|清帝國時 1683 1895, "
    "日治|日據|日本統治|日本殖民|日本時代 1895 1945, 民國初年|民初 1912 1928, "
    "光復初期|戰後初期 1945 1955, 光復後|光復以後|戰後|中華民國時期 1945 2030, 戒嚴時期 1949 1987"
)


def _table(rows: str) -> dict[str, tuple[int, int]]:
    return {
        name: (int(first), int(last))
        for names, first, last in map(str.split, rows.split(", "))
        for name in names.split("|")
    }


def _dynasties() -> dict[str, tuple[int, int]]:
    spans: dict[str, tuple[int, int]] = {}
    for name, (first, last) in _table(_DYNASTIES).items():
        third = (last - first) // 3
        spans |= {name + "朝": (first, last), name + "代": (first, last)}
        if name not in "夏商周":  # 夏末 and 周末 are no dynasty's.
            spans |= {name + "初": (first, first + third), name + "末": (last - third, last)}
    return spans


def _folded(spans: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    return {aligned(name): span for name, span in spans.items()}


REIGNS = _folded(_table(_REIGNS))
PERIODS = REIGNS | _folded(_dynasties() | _table(_PERIODS))
REPUBLIC = "民国"
YEAR_ONE = {REPUBLIC: 1912} | {name: first for name, (first, _) in REIGNS.items()}

"""What things are compared by, and in which direction."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from pipeline.text.quantities.quantity import Dimension

_SIZES = (Dimension.AREA, Dimension.PEOPLE, Dimension.VOLUME, Dimension.LENGTH, Dimension.SHARE)
_AMOUNTS = tuple(d for d in Dimension if d not in (Dimension.TIME, Dimension.DAY, Dimension.CLOCK))


@dataclass(frozen=True, slots=True)
class Scale:
    dimensions: tuple[Dimension, ...]
    rising: bool
    """Whether the word names the low end: 早, 小, 短. An order then runs from low to high."""
    poles: str = ""
    """For a direction in space, the word for each end, the low one first."""

    @property
    def is_time(self) -> bool:
        return Dimension.TIME in self.dimensions

    def reversed(self) -> Scale:
        return replace(self, rising=not self.rising)


EARLY = Scale((Dimension.TIME, Dimension.DAY, Dimension.CLOCK), True)
_PAIRS = (
    ("早 先 前 古 古老 久远 悠久 旧 过去 以前 从前", "晚 后 迟 新 今 现在 现代", EARLY),
    ("短", "长 久", Scale((Dimension.LENGTH, Dimension.DURATION), True, "短长")),
    ("低 矮", "高", Scale(_AMOUNTS, True, "低高")),
    ("浅 窄 近", "深 宽 远", Scale((Dimension.LENGTH,), True)),
    ("小", "大 广", Scale((*_SIZES, *_AMOUNTS), True, "小大")),
    ("少", "多", Scale(_AMOUNTS, True)),
    ("轻", "重", Scale((Dimension.MASS,), True)),
    ("冷", "热", Scale((Dimension.DEGREE,), True)),
    ("便宜", "贵", Scale((Dimension.MONEY,), True)),
    ("快", "慢", Scale((Dimension.DURATION,), True, "快慢")),
    ("年轻", "老 年长", Scale((Dimension.AGE,), True)),
    ("北", "南", Scale((), True, "北南")),
    ("西", "东", Scale((), True, "西东")),
    ("上 上游", "下 下游", Scale((), True, "上下")),
    ("内", "外", Scale((), True, "内外")),
)
_SCALES = {
    word: scale if words is low else scale.reversed()
    for low, high, scale in _PAIRS
    for words in (low, high)
    for word in words.split()
}
ADJECTIVE = "|".join(sorted(_SCALES, key=len, reverse=True))
FROM_TO = re.compile(f"[由从自]最?(?P<first>{ADJECTIVE})[^,。]?[到至而往向及]最?(?:{ADJECTIVE})")
_OF_TIME = re.compile("时[间代期]|年代|距今|现在|今天|历史|发生")
_NOUNS = (
    ("人口(?!密度)|人数", (Dimension.PEOPLE, Dimension.NUMBER, Dimension.SHARE)),
    ("面积", (Dimension.AREA, Dimension.SHARE)),
    ("海拔|高度|长度|雨量", (Dimension.LENGTH,)),
    ("[气水]温|温度|[经纬]度", (Dimension.DEGREE,)),
    ("年[龄纪]", (Dimension.AGE,)),
    ("比[例率]", (Dimension.SHARE,)),
    ("时间|任期|年数", (Dimension.DURATION,)),
)


def scale_of(adjective: str, wording: str) -> Scale:
    """The adjective's scale, narrowed by what the folded `wording` says is measured."""
    if adjective in ("远", "近") and _OF_TIME.search(wording):
        return EARLY if adjective == "远" else EARLY.reversed()
    if adjective in ("久", "老", "长") and re.search("历史|年代|距今", wording):
        return EARLY
    scale = _SCALES[adjective]
    if scale.is_time or not scale.dimensions:
        return scale
    named = next((kinds for noun, kinds in _NOUNS if re.search(noun, wording)), None)
    return replace(scale, dimensions=named) if named else scale

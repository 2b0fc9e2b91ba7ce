"""What questions and statements share: clauses, quotations and the words that really negate."""

from __future__ import annotations

import re

MASK = "\u25a1"

# Each pattern is written in folded text.
_QUOTATION = re.compile(
    r"「[^「」]{0,200}」|『[^『』]{0,200}』|“[^“”]{0,200}”|‘[^‘’]{0,200}’|\"[^\"]{0,200}\""
    r"|《[^《》]{0,200}》|〈[^〈〉]{0,200}〉|【[^【】]{0,200}】|\([^()]{0,200}\)"
)
_STRESSED = re.compile(
    "[最较并]?(?:[不没无未非].{0,3}|错误?|有误|为非|除外|例外)的?|.{0,2}(?:无关|不符|不可能)"
)
_LEXICAL = re.compile(
    # A-not-A asks; it does not deny.
    r"(.)[不没]\1|不得不|不[但仅只光单论管过然久断少停禁时已幸锈丹]|不同(?!意)|不一样|不平等"
    "|不[动孕]产|不[良法肖](?![的?]|$)|不可(?:或缺|缺少|分割|思议|抗力|避免|再生)|不记名|不分区|不信任[案投]"
    "|不景气|不在籍|不列颠|不[足均便安满稳佳振调和](?![以合])|不错|差不多|了不起|对不起|舍不得|不[约知]而|不知不觉"
    "|非(?:洲|常|政府|营利|法|凡|裔|正式|物质|金属|农|婚生|再生|暴力|自愿|都市|地带性)"
    "|[南北东西中亚欧美]非|是非|除非|莫非|无非"
    "|未(?:来|成年|满|婚|知|央)"
    "|无(?:线|论|限|数|穷|私|奈|辜|锡|尾熊|障碍|形|机|人[机岛]|烟|党籍|国界|政府|产阶级|行为能力|条件"
    "|记名|性|偿|霜|土栽培|污染|公害|毒|罪|家可归|所不|微不至|时无刻|为而治)"
    "|[淹沉埋出吞隐]没|没[落收]|[交]错|错[综落过觉]"
)

NEGATOR = re.compile("[不没无未非勿毋]")


def mask_quotations(folded: str) -> str:
    """Blank out quotations, titles and asides in place; quotes that stress a negation stay."""
    return _QUOTATION.sub(_masked, folded)


def mask_words(folded: str) -> str:
    """Blank out, in place, the words whose negative character denies nothing: 不同, 非洲, 未来."""
    return _LEXICAL.sub(lambda word: MASK * len(word[0]), folded)


def _masked(quotation: re.Match[str]) -> str:
    inside = quotation[0][1:-1]
    if quotation[0][0] not in "《〈" and _STRESSED.fullmatch(inside):
        return f" {inside} "
    return MASK * len(quotation[0])

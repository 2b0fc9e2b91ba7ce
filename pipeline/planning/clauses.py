"""What questions and statements share: quotations, and the words that really negate.

Every pattern here is written for folded text.
"""

from __future__ import annotations

import re

MASK = "\u25a1"

_LONGEST_QUOTATION = 1000
_QUOTATION = re.compile(
    "|".join(
        f"{re.escape(left)}[^{left}{right}]{{0,{_LONGEST_QUOTATION}}}{re.escape(right)}"
        for left, right in ("「」", "『』", "“”", "‘’", '""', "《》", "〈〉", "【】", "()")
    )
)
# 「不属于」 is quoted for stress; anything longer, such as 「不得进入」, for what it says.
_STRESSED = re.compile(
    "(?:最|比?较|并|绝对?)?(?:不.{0,2}|[没无未].?|从未|非|错误?|有误|为非|[除例]外)[的是]{0,2}"
)
# 能不能 asks and does not deny, but 功能不能 and 社会不会 only look like it.
_A_NOT_A = (
    "(?<![功性才技职热核风电体])能不能|(?<![社机议工公协教集庙都员大委])会不会|(?<![配绝相])对不对"
    "|(?<![但于可])是不是|有没有|([可要该需应好知算想])不\\1"
)
_CONNECTIVES = "不得不|不能不|不[但仅只光单论管过然久断少停禁时已]|无论|除非|莫非|无非|无不|差不多"
_WORDS_WITH_BU = (
    "不相?同(?!意)|不一样|不平等|不[动孕]产|不[良法肖幸锈丹错慎均便满佳振]|不足(?!以)|不安(?![全排装])"
    "|不可(?:或缺|缺少|分割|思议|抗力|避免|再生|燃)|不记名|不分区|不信任[案投]|不景气|不在籍|不列颠"
    "|不结盟|不冻港|不小心|不舒服|不达米亚|[了对]不起|舍不得|不约而同|不知不觉|不二"
)
_WORDS_WITH_FEI = (
    "非(?:洲|常|政府|营利|法(?![律定院])|凡|裔|正式|物质|金属|农|婚生|再生|暴力|自愿|地带性)"
    "|[南北东西中亚欧美]非|是非"
)
_WORDS_WITH_WU = (
    "无(?:线|限|数|穷|私|奈|辜|锡|误|尾熊|障碍|形|机|人[机岛]|烟|党籍|国界|政府|产阶级|行为能力|条件"
    "|记名|性|偿|霜|土栽培|脊椎|公害|罪|家可归|所不|微不至|时无刻|为而治|关紧要)"
)
_OTHER_WORDS = (
    "未(?:来|成年|满|婚|知|央|雨绸缪)|[淹沉埋吞隐]没|出没(?!有)|没[落收]|交错|错[综落过觉失]"
)
_SET_PHRASES = (
    "[离少]不[开了]|来之不易|不[懈朽屈]|不绝(?!对)|不容(?:忽视|置疑|侵犯)|不可侵犯|不[早晚迟]于|[怪恨巴]不得"
    "|不得[已了]|不在[乎意]|不当得利|[过纠犯认改]错(?!误)|错别?字|误[差会解导]"
)
# A negator that is only the meeting of two words: 灾难|以后, 有无|法律, 比例|外.
_ACROSS_WORDS = (
    "(?<=[灾困苦避逃遇患])难(?=以[后前及来])|(?<![没所具拥])有无|(?<=[比条案惯])例(?=外)|无(?=关税)"
)
_LEXICAL = re.compile(
    "|".join(
        (
            _A_NOT_A,
            _CONNECTIVES,
            _WORDS_WITH_BU,
            _WORDS_WITH_FEI,
            _WORDS_WITH_WU,
            _OTHER_WORDS,
            _SET_PHRASES,
            _ACROSS_WORDS,
        )
    )
)

WILL = "(?<![社机议工公协教集庙都员大国委生治际])会(?![议员场馆计])"
"""会 as the auxiliary verb, not as part of 社会 or 会议."""
MUST = "应该|必须|(?<![主重需])要(?![素件点塞])"
SUBORDINATOR = (
    "如果|假如|假[设使若]|倘若|要是|若(?!干)|一旦|即使|就算|虽然|尽管|只要"
    "|为了|因为|由于|之所以|以免"
)
"""Opens a condition, a cause or a purpose, whose negation is not the sentence's."""


def mask_quotations(folded: str) -> str:
    """Blank out quotations, titles and asides in place; quotes that stress a negation stay."""
    return _QUOTATION.sub(_masked, folded)


def mask_words(folded: str) -> str:
    """Blank out, in place, the words whose negative character denies nothing: 不同, 非洲, 未来."""
    return _LEXICAL.sub(lambda word: MASK * len(word[0]), folded)


def _masked(quotation: re.Match[str]) -> str:
    inside = quotation[0][1:-1]
    if quotation[0][0] not in "《〈" and _STRESSED.fullmatch(inside.strip()):
        return f" {inside} "
    return MASK * len(quotation[0])

"""Options that speak of the other options: all of the above, none of the above."""

from __future__ import annotations

import re
from enum import StrEnum

from pipeline.text.folding import fold


class Role(StrEnum):
    ORDINARY = "ordinary"
    ALL = "all"
    NONE = "none"


_LONGEST = 40
_NOT_WORD = re.compile(r"[\W_]+")
_COUNT = "[二两三四五六七几各2-7]"
_OPTIONS = "(?:选项|答案|叙述|说法|描述|陈述|项目)"
_KIND = "(?:原因|因素|理由|方法|方式|做法|作法|行为|情况|情形|内容|条件|措施|地点|地方|人物|人)"
# 以上三者, 其余三个选项, 三者, 选项: a phrase that can only mean the other options.
_POINTER = (
    f"(?:(?:以上|上述|上列|前述|上面|前面|上开)(?:所述|所列|所说|所有|全部|提到)?的?"
    f"(?:这?{_COUNT}[者项个种点类位]?|这些)?(?:{_OPTIONS}|{_KIND})?"
    f"|(?:其[他它余]|所有|全部|每一?个|这些)的?(?:{_COUNT}[项个种]?)?{_OPTIONS}"
    f"|(?:其[他它余]|前|这)?{_COUNT}(?:[者项]|[个种]{_OPTIONS}?|人)|其[他它余]|选项|abcd?)"
)
_EACH = "(?:全部|全都|全|皆|都|均|通通|统统){1,2}"
_HOLDS = "(?:是|对|正确|可以?|能|行|有|会|要|需要|有?可能|包[括含]|符合|适合|适当|合理|属于?|成立)"
_FAILS = "(?:非|错误?|有误|否)"

_NONE = re.compile(
    f"{_POINTER}{_EACH}(?:[是为]?{_FAILS}的?|[是为]?(?!不错|没有?错|无误)[不没无未].{{0,5}})"
    f"|{_POINTER}?{_EACH}(?:[是为]?{_FAILS}的?|[不没]{_HOLDS}|无)"
    f"|{_POINTER}(?:无一|没有一[个项]){_HOLDS}{{1,2}}的?"
    f"|(?:没有|无)(?:正确|适当|合适)的?{_OPTIONS}|none(?:ofthe(?:above|se|m))"
)
_ALL = re.compile(
    f"{_POINTER}{_EACH}.{{0,8}}|{_POINTER}?{_EACH}[是为]?{_HOLDS}的?|(?:全部|所有)(?:以上|上述)"
    "|allofthe(?:above|se|m)"
)
# 两者都靠海 states a fact about two things in the stem, unlike 以上都靠海.
_COUNTED_FACT = re.compile(
    f"这?{_COUNT}[者项个种人]{_EACH}(?![是为]?[不没]?(?:{_HOLDS}|{_FAILS}|无)的?$)"
)


def role_of(option: str) -> Role:
    """Tell 以上皆是 and 以上皆非, in any wording, from options such as 18歲以上 or 都是沿海城市."""
    text = _NOT_WORD.sub("", fold(option))
    if len(text) > _LONGEST or _COUNTED_FACT.match(text):
        return Role.ORDINARY
    if _NONE.fullmatch(text):
        return Role.NONE
    return Role.ALL if _ALL.fullmatch(text) else Role.ORDINARY

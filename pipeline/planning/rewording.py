"""Rewording a choice question and one of its options as a statement."""

from __future__ import annotations

import re

from pipeline.planning.asking import QUESTION_WORD
from pipeline.planning.catch_all import Role, role_of
from pipeline.planning.clauses import MUST, WILL, mask_quotations
from pipeline.planning.negation import is_negated
from pipeline.text.aligned import aligned
from pipeline.text.folding import fold, mend

_COURTESY = re.compile(
    r"[請请試试][問问][，,：:]?|你(?:知道|覺得|觉得|認為|认为)[，,]?|[（(]\s{0,9}[)）]|[呢嗎吗](?=[？?])"
)
# The remaining patterns match the aligned fold of the text, so they serve both scripts.
_LISTED = "(?:[下以][列下]的?)"
_WHICH_IS_TRUE = re.compile(
    f"(?:^|(?<=[,。])){_LISTED}?(?:(?P<topic>(?:关于|有关)[^,。]{{1,30}}?)的?(?:叙述|说法|描述)?,?)?"
    f"{_LISTED}?(?:叙述|说法|描述)?中?,?(?:何者|哪一?[项个种句])?(?:叙述|说法|描述)?"
    "(?:是|为)?最?正确(?:的是?)?$"
)
_ACTION = re.compile(
    "(?:应该?|该|可以|要)(?P<gap>(?:怎么|如何)(?:做|办|处理))(?:才[对好]|比较好)?$"
)
_PRONOUN = re.compile("何者|谁|哪[里儿]|何[处时地人]|什么时候")
_DETERMINER = re.compile(
    "(?:什么|怎么?)样的|什么|哪一?[项个种类位些座条支件所家句样份段部首张本场次]?|何[种项]"
)
_NUMBER = re.compile("几|多少")
_HEAD_NOUN = re.compile(
    ".{0,6}?(?:方[法式面]|机[构关]|单位|组织|地[方区形点]|国家|城市|县市|时[期代]|因素|原因|工具|设[施备]|资[料源]"
    "|活动|政策|制度|行为|[做作]法|态度|产业|作物|宗教|节[日庆]|文化|权利|族群|河[川流]|条约|事件|管道|专线)+"
)
_AFTER_NOUN = re.compile(
    f"是|{WILL}|{MUST}|可以|可能|(?<![功才])能(?![源力])|[来去才最在的与和所被而时,]"
    "|成为|(?<!行)为|属于|位于|负责|比较|[具拥]?有|应|就|曾|$"
)
_PREPOSITION = re.compile("(?:[向到在用由从以与和跟把对依靠请找带被]|透过|通过|根据|依据)$")
_COPULA = re.compile("(?:是|为|包[括含]|在于)$")
_LONGEST_UNKNOWN_NOUN = 2
_LONGEST_NOUN = 6
_LONGEST_INSERT = 14


def declarative(stem: str, option: str) -> str | None:
    """The claim that `option` answers `stem`, in their script; None if it would not read well."""
    option = mend(option).strip().rstrip("。.")
    text = _COURTESY.sub("", mend(stem)).strip().rstrip("？?：:。 ")
    if not option or role_of(option) is not Role.ORDINARY or is_negated(stem):
        return None
    folded = mask_quotations(aligned(text))
    if "?" in folded:
        return None
    if verdict := _WHICH_IS_TRUE.search(folded):
        topic = text[slice(*verdict.span("topic"))] + "，" if verdict["topic"] else ""
        return f"{text[: verdict.start()]}{topic}{option}。"
    gap = _find_gap(folded, fold(option))
    if gap is None:
        return None
    before, after = text[: gap[0]], text[gap[1] :]
    return re.sub("下列的?|以下的?$", "", before) + option + after + "。"


def _find_gap(text: str, option: str) -> tuple[int, int] | None:
    """The span of the question phrase, if the option can stand in its place."""
    words = list(QUESTION_WORD.finditer(text))
    if not words:
        return (len(text), len(text)) if _COPULA.search(text) else None
    if len(words) > 1:
        return None
    [word] = words
    start = word.start()
    if action := _ACTION.search(text):
        return None if re.match("应|该|可以|要|不", option) else (action.start("gap"), len(text))
    if word[0] in ("为什么", "为何"):
        # 因为什么 and a final 为什么 ask "what"; the rest ask "why".
        names = word.end() == len(text) and not text[:start].endswith((",", "是", "。"))
        if not (names or text[:start].endswith("因")):
            return None
        start += 1
    end = _phrase_end(text, start, option)
    if end is None:
        return None
    if end == len(text) and _COPULA.search(text[:start].removesuffix("下列")):
        return start, end
    # Inside a sentence only a short phrase fits, and 有 takes nothing but a noun.
    longest = _LONGEST_NOUN if text[:start].endswith(("有", "做")) else _LONGEST_INSERT
    if len(option) > longest or re.search("[,;]|^(?:可以|因为|为了|会|应|要)", option):
        return None
    return start, end


def _phrase_end(text: str, start: int, option: str) -> int | None:
    if text[start:] == "何":
        return len(text)
    if pronoun := _PRONOUN.match(text, start):
        return pronoun.end()
    if number := _NUMBER.match(text, start):
        unit = re.fullmatch(r"[\d.,零一二两三四五六七八九十百千万亿]+(.*)", option)
        fits = unit and text.startswith(unit[1], number.end())
        return number.end() + len(unit[1]) if unit and fits else None
    determiner = _DETERMINER.match(text, start)
    if not determiner:
        return None
    boundary = _AFTER_NOUN.search(text, determiner.end())
    end = boundary.start() if boundary else len(text)
    head = _HEAD_NOUN.match(text, determiner.end(), end)
    # In 向哪个单位检举 a verb follows the noun, and must stay.
    if head and (head.end() == end or _PREPOSITION.search(text[:start])):
        return head.end()
    # Any longer run of words may hide a verb, which the option would swallow.
    return end if end - determiner.end() <= _LONGEST_UNKNOWN_NOUN else None

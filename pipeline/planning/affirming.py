"""The stem that an option is judged with: affirmative, and empty when it names no subject."""

from __future__ import annotations

import re

from pipeline.planning.negation import is_negated
from pipeline.text.folding import fold

# A group's name is the word that takes its place.
_NEGATOR = re.compile(
    "(?P<正确>错误|有误|不正确|不对|不实)|(?P<为是>为非)|(?P<对>错)|(?P<有关>无关)|(?P<能>无法)"
    "|(?P<是>并?非)|(?P<需要>无[需须]|不必|不用)|(?P<曾>未曾|从未)|(?P<容易>难以)"
    "|并?不太?|没(?=有)|(?P<有>没|无)|并?未"
)
_FORMULA = re.compile(
    "请问|请?选出|[下以][列下述面]|各|关于|有关|哪一?[项个些句种位]?|何者|何项|谁"
    "|叙述|敍述|说法|描述|陈述|表述|选项|观念|观点|说明|组合|配对|内容|课文|课本|根据|依据|史实|事实"
    "|正确|错误?|有误|恰当|适当|合理|符合|[为是]?[非真对]|[的是有中不最较为了说得]|[多单复]选题?|\\d+分|[\\W\\d_]"
)
_LAST_CLAUSE = re.compile("(?P<lead>.*[,。])(?P<ask>[^,。]+)。?", re.DOTALL)
_VERDICT = re.compile("正确|[对错误]")
_ABOUT = re.compile("^(?:[下以]列)?(?:关于|有关)|的(?:叙述|说法|描述)中?(?=,$)")


def affirmative(stem: str) -> str:
    """A negated stem, folded, asking for what holds. Unchanged if no one word negates it."""
    folded = fold(stem)
    for negator in list(_NEGATOR.finditer(folded))[:-5:-1]:
        lifted = folded[: negator.start()] + (negator.lastgroup or "") + folded[negator.end() :]
        if not is_negated(lifted):
            return lifted
    return stem


def names_a_subject(stem: str) -> bool:
    """False for 下列敘述何者正確, whose options are then statements of their own."""
    return bool(_FORMULA.sub("", fold(stem)))


def without_formula(stem: str) -> str | None:
    """糖业, from 關於糖業，下列敘述何者正確; None if the stem does not end in such a formula."""
    parts = _LAST_CLAUSE.fullmatch(fold(stem).strip())
    if not parts or names_a_subject(parts["ask"]) or not _VERDICT.search(parts["ask"]):
        return None
    return _ABOUT.sub("", parts["lead"])

"""Finding the clause of a stem that asks, among its story, conditions and item lists."""

from __future__ import annotations

import re

from pipeline.planning.clauses import MASK, mask_quotations, mask_words
from pipeline.text.folding import fold

# Chinese has no spaces, so a question word may be found across two other words: 行为|何者 is not
# 为何, though 银行|为何 is, and 许多|少年 is not 多少.
_ENDS_IN_WEI = (
    "[称视认]|(?<![银游旅流举执进推施通发实飞航])行|(?<![工合写创耕操动制运])作"
    "|(?<![完造形组构达收养])成|(?<![部成水养])分"
)
_WHY = f"为(?<!(?:{_ENDS_IN_WEI})为)(?:什么|何(?!者|种(?![族植])|项(?!目)))"
_HOW_MANY = (
    "(?<![许很众更最较大诸繁])多[少久]"
    "|(?<![这那好十茶前近])(?<![下上][面列述]|以[下上]|少数|最后)几(?![乎何内率])"
)
QUESTION_WORD = re.compile(
    f"{_WHY}|(?<![例比假譬诸])如何|怎[么样]?样?|{_HOW_MANY}|什么|哪(?![怕吒])|(?<![任几奈])何(?!况)|谁|孰|啥"
    # 那 is a common misprint of 哪.
    "|(?<=[下以][列下述])那|那(?=一[项个种]|些.{0,12}\\?)"
)

_LONGEST_CLAUSE = 150
# A list that follows the ask without punctuation. Folding would turn its ① into a digit.
_OPENS_LIST = re.compile(
    r"(?<=[是有為为括含於于])\s*(?:[①⑴⒈❶➀ㄅ]|[(（][甲1][)）]|甲[、.．:：])(?![、和與与]?[乙②])"
    r"(?=[^\n]{1,80}?\s*[②⑵⒉❷➁ㄆ乙2])"
)
_ANSWER_SLOT = re.compile(r"\(\s*\)|_+|…+|\.{3,}|\(\s*\d+\s*分\)")
_CLAUSE = re.compile(r"(?:[^,。?!;:.]|(?<=\d)[.,:](?=\d))+\??")
_OPEN_ENDED = re.compile("(?:(?<![于但或总只])是|的.{0,6}(?<![行作认所拥没])[有为]|包[括含]|属于)$")
_BARE_COPULA = re.compile("(?:应该?|可能)?(?:是|为(?![了什何]))")
_ENDS_IN_QUESTION_PHRASE = re.compile("(?:哪|何|什么|谁)[^是会能可要有在]{0,8}$")
_NEGATIVE_PREDICATE = re.compile("(?:是|最|比?较|并|但是?|却|则)*(?:[不没无非错]|有误)|是.*的\\??$")
_BUT = re.compile("(?:但是?|却)并?[不没无]")
_TOPIC = re.compile("(?:请问)?在?(?:[下以][列下述面])?(?:哪|何|什么)")


def asking_clause(stem: str) -> str:
    """The clause, folded, with quotations and words such as 不同 masked; "" for an empty stem."""
    clauses = _clauses(stem)
    if not clauses:
        return ""
    place = _place_of_ask(clauses)
    clause = clauses[place]
    following = clauses[place + 1] if place + 1 < len(clauses) else ""
    # A comma may part the subject from its predicate, whichever of the two asks.
    if place and _BARE_COPULA.match(clause) and "的" in clauses[place - 1][-5:]:
        clause = clauses[place - 1] + clause
    elif _is_subject_of(following, clause):
        clause += following
    elif _BUT.match(following) and QUESTION_WORD.search(clause) and not clause.endswith("?"):
        clause = "何者" + following
    return clause.rstrip("?呢吗")


def visible_text(stem: str) -> str:
    """The stem, folded and without spaces, with all that cannot negate it masked."""
    text = _ANSWER_SLOT.sub(" ", fold(_OPENS_LIST.sub("?", stem)))
    return mask_words("".join(mask_quotations(text).split()))


def _is_subject_of(following: str, clause: str) -> bool:
    """哪一种行为,不会… and 在什么情形下,政府不需要… ask across their comma."""
    if clause.endswith("?"):
        return False
    if clause.endswith(("时", "下")) and QUESTION_WORD.search(clause):
        return True
    return bool(_ENDS_IN_QUESTION_PHRASE.search(clause)) and bool(
        _TOPIC.match(clause) or _NEGATIVE_PREDICATE.match(following)
    )


def _clauses(stem: str) -> list[str]:
    return [
        clause[-_LONGEST_CLAUSE:]
        for clause in _CLAUSE.findall(visible_text(stem))
        if clause.strip(MASK + "?")
    ]


def _place_of_ask(clauses: list[str]) -> int:
    backwards = range(len(clauses) - 1, -1, -1)
    closed = (p for p in backwards if clauses[p].endswith("?") or _OPEN_ENDED.search(clauses[p]))
    end = next(closed, len(clauses) - 1)
    if _OPEN_ENDED.search(clauses[end].rstrip("?")):
        return end
    for place in range(end, max(end - 3, -1), -1):
        if place < end and clauses[place].endswith("?"):
            break
        if QUESTION_WORD.search(clauses[place]):
            return place
    return end

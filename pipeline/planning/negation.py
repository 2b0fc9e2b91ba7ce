"""Whether a question asks for the option that does not hold.

A negator counts when the gap that the options fill lies in its scope. The gap is the question
word, or the end of an unfinished sentence. It is the subject (哪一项不是…), the object
(…不可能看到什么) or the far side of a cleft (不正确的是…).
"""

from __future__ import annotations

import re

from pipeline.planning.asking import QUESTION_WORD, asking_clause, visible_text
from pipeline.planning.clauses import MUST, SUBORDINATOR, WILL
from pipeline.text.folding import fold

_DEGREE = "(?:太|很|大|够|尽|完全|一定|见得|怎么)?"
_MODALS = "(?:可能|可以?|能够?|会|应[该当]?|该|需要?|必要?|须|用|得|宜|准|许|适[合宜]|容?易|曾)"
_NEGATOR = re.compile(
    # A verdict judges the option itself.
    f"(?P<verdict>错误?|有误|为非|不{_DEGREE}(?:正确|[恰适妥]?当(?!选)|妥|合理|合[适宜]|适切|[真确属]?实(?![行施])"
    "|准确|成立|可[信取行]|对(?=的|$))|无关|[无没]有?.{0,3}关[系联连]|不相[关干符]"
    "|没有?(?:帮助|益处|效果|作用))"
    # A relation seldom describes anything but the options.
    f"|(?P<relation>不{_DEGREE}(?:是|为|属于?|算是?|包[括含]|含|符合?|合乎?|位[于在]|在|具[有备]?|利于)"
    "|[并绝均皆都]非|非[属为]|[无没]有?助于)"
    f"|(?P<modal>不{_DEGREE}{_MODALS}+|无[法须需权]|没有?(?:办法|必要)|未[曾能必]|[从并尚]未|难以|毋[须需]"
    "|[看买找得做用学见达]不[到出]|(?:没有?|未)(?:提[到及]|出现|包[括含]|涉及))"
    "|(?P<plain>不|没有?|未|(?<=[者项并毫较])无)"
    # 非 may be a prefix as well as a verb.
    "|(?P<prefix>非)"
)
# Every negator and exception holds one of these, and most stems hold none.
_TELLTALE = re.compile("[不没无未非错误毋难除例]")
_WEAK = ("plain", "prefix")
_CANCELLED = re.compile("(?:不是|并非|没有|不算)(?:错误?|不(?:正确|对))|没错")
_WHICH = "(?:[下以][列下述])?(?:哪|何|什么|谁)"
_EXCEPT = re.compile(
    f"除了{_WHICH}|除{_WHICH}[^,。?]{{0,8}}外|{_WHICH}[^,。?]{{0,6}}[除例]外(?:[?:。]|$)"
    "|除了?[以之]?外,?[其都均皆]|,除了[?:。]?$|[,但]除外[?:。]?$|[除例]外的(?:是|为)"
)

_WHY = ("为什么", "为何")
_HOW_OR_HOW_MANY = re.compile("如何|怎(?!么?样的)|多[少久]|几")
_SUBORDINATE = re.compile(f"(?:{SUBORDINATOR}|^当|^为|才|避免|防止)")
_REASON = (
    "原因|因素|理由|缘故|目的|用意|后果|结果|影响|关键|原则|好处|坏处|缺点|现象称|情况下|对策|办法"
)
_REASON_HEAD = re.compile(f"的?(?:最?主要|根本|直接|可能|自然|人为)?的?(?:{_REASON})")
_CLEFT = re.compile(
    "(?P<body>.*?)(?:的(?P<head>[^的]{0,10}?)|者)(?:应该?|可能)?(?:是|为|有|包[括含])(?:[下以][列下述])?"
)
# After the gap: a purpose, a result or a complement begins, and takes the negator with it.
_EMBEDS = re.compile(
    "(?<!人)才(?!艺)|以免|避免|以便|防止|以致|所以|因为|因此|而|使(?![用者馆节])|让|令人|造成|导致"
    "|帮助|协助|照顾|解决|改善|处理|保[护障]|负责|说明|显示|表[示明]|反映|主张|认为|规定|强调|指出|针对"
)
_NOMINAL = re.compile("的[^的]{0,8}$")
# 哪一项规定, 哪种处理方式: straight after the determiner, such a verb is the subject's noun.
_VERBAL_SUBJECT = re.compile(
    "(?:哪一?[项个种些条句]|什么|何[种项])(?:说明|表示|主张|规定|处理|保[护障]|改善|解决|帮助|协助|照顾)"
    "(?:方[式法]|措施|工作|行为|[做作]法)?(?=最?比?较?并?$)"
)
# 怎么处理最不适当 compares ways of acting; 怎么做才不会迷路 states a purpose.
_WAY_OF_ACTING = re.compile("(?:如何|怎么?样?)[^才能可就会]{1,3}?(?P<degree>最|比?较|是)?")
_MAIN_VERB = re.compile(f"{WILL}|{MUST}|可以|(?<![功可])能(?![源力量])")
_COPULA = re.compile("是|(?<![行作因认称成])为|属于")
# Before the gap: a second predicate begins, so the negated one was its subject or condition.
_NEW_PREDICATE = re.compile(
    f"是|{WILL}|{MUST}|应(?!用)|该(?![地国区省市])|可以|可能|称|叫|就(?![业学医读])"
    "|则|(?<!方)便(?![利宜])|而|却|所以|因为|由于|时(?![期代间])|的话|代表|表示|说明|反映|显示|违反|主要|最"
)
_PREPOSITION = re.compile("[在与和跟对向从被受由用以把]")
_LONGEST_VERB = 4


def is_negated(stem: str) -> bool:
    """True for 下列何者不是… and 其原因不包括; false for 為什麼不能… and 沒有水時該怎麼辦."""
    if not _TELLTALE.search(fold(stem)):
        return False
    if _EXCEPT.search(visible_text(stem)):
        return True
    clause = _CANCELLED.sub("", asking_clause(stem))
    gap = _find_gap(clause)
    return any(
        _denies_subject(negator, gap) if negator.start() >= gap else _reaches_gap(negator, gap)
        for negator in _NEGATOR.finditer(clause)
    )


def _find_gap(clause: str) -> int:
    """Where the question word starts, or the clause's end when it has none."""
    words = list(QUESTION_WORD.finditer(clause))
    if not words:
        return len(clause)
    # In 关于如何防灾的叙述何者错误 the first question word only names the topic.
    word = next((word for word in words if word[0] in ("哪", "何", "谁")), words[0])
    # A final 为何 is "is what", not "why".
    return word.start() + (word[0] in _WHY and word.end() == len(clause))


def _denies_subject(negator: re.Match[str], gap: int) -> bool:
    """Whether a negator after the question word denies the predicate of that word."""
    clause, kind = negator.string, negator.lastgroup
    lead, rest = clause[gap : negator.start()], clause[negator.end() :]
    if lead.startswith(_WHY):
        return False
    if _HOW_OR_HOW_MANY.match(lead):
        way = _WAY_OF_ACTING.fullmatch(lead)
        return bool(way and (way["degree"] or kind != "plain") and negator[0] != "不会")
    if _VERBAL_SUBJECT.match(lead):
        return True
    if kind == "verdict" and rest in ("", "的", "了"):
        return not (negator[0].startswith("错") and re.fullmatch("什么|哪些?|何种", lead))
    if embedded := _EMBEDS.search(lead):
        # 哪一项保护环境的做法不可行: the verb only describes the subject.
        described = _NOMINAL.search(lead, embedded.end()) and not _MAIN_VERB.search(lead)
        if not described or _COPULA.search(lead):
            return False
    if copula := _COPULA.search(lead):
        # 何者是不该有的行为 is negated; 何者是河川不能航行的原因 is not.
        adjacent = not lead[copula.end() :].lstrip("已经最比较")
        describes = adjacent or rest.endswith("的") or (kind not in _WEAK and "的" in rest)
        return describes and not any(_REASON_HEAD.fullmatch(end) for end in _NOMINAL.findall(rest))
    if (verb := _MAIN_VERB.search(lead)) and verb.end() < len(lead):
        return kind == "relation" and not rest.startswith("的")
    # 有什么不好的影响, 可以做哪件不被允许的事: the negator is part of the question phrase.
    if kind in _WEAK and "的" in rest and _MAIN_VERB.search(clause, 0, gap):
        return False
    attributive = re.match(".{0,2}的." if kind == "plain" else "的.", rest)
    return not (attributive and len(lead) <= 3)


def _reaches_gap(negator: re.Match[str], gap: int) -> bool:
    """Whether a negator before the gap reaches it, with no other predicate between them."""
    clause, kind = negator.string, negator.lastgroup
    lead, span, ask = clause[: negator.start()], clause[negator.end() : gap], clause[gap:]
    if kind == "prefix" and not lead.endswith(("下列", "以下")):
        return False
    if _SUBORDINATE.search(lead if kind == "plain" else lead[-3:]) and not span.endswith("的是"):
        return False
    if ask.startswith(_WHY):
        return False
    if _HOW_OR_HOW_MANY.match(ask):
        return kind != "plain" and span in ("", "是", "有", "为")
    if cleft := _CLEFT.fullmatch(span):
        return _negates_cleft(negator, cleft["body"], cleft["head"] or "")
    if kind == "verdict":
        # 请选出错误的选项
        return bool(re.fullmatch("(?:者|的.{0,4})?(?:是|为|有|在)?", span)) and (
            not ask or "的" not in span
        )
    span = re.sub("^在.{1,10}?时", "在", span)  # 不可以在上课时做什么
    if _NEW_PREDICATE.search(span, 1) or span.endswith(("的原因", "因")):
        return False
    if kind == "plain":
        verb = re.sub("(?:[下以][列下述面])?的?$", "", span)
        near = len(verb) <= _LONGEST_VERB or _PREPOSITION.match(verb)
        return bool(near) and not re.search("的|..有", verb)
    return not span.startswith("的") and not re.search("的.{1,4}(?:有|属于|在|到|用|向)", span)


def _negates_cleft(negator: re.Match[str], body: str, head: str) -> bool:
    """不会穿过的地带是: `body` follows the negator, and `head` is the noun after 的."""
    kind = negator.lastgroup
    sorts = negator.string.endswith(("下列", "以下", "下面", "下述"), 0, negator.start())
    if kind == "verdict":
        return "的" not in body and not (head.endswith(("原因", "理由", "后果")) and len(body) > 0)
    if head and re.search(f"(?:{_REASON}|称|叫|认)$", head):
        # 下列不属于…的原则是 sorts things into a class; 不是邻国的原因是 asks why.
        return kind == "relation" and (sorts or bool(re.search("造成|导致|影响|形成", body)))
    # 解决旧地图无法表示的问题的人是: the negator lies inside the verb's object.
    if "的" in body and _EMBEDS.search(negator.string, 0, negator.start()):
        return False
    return kind != "plain" or ("的" not in body and not _NEW_PREDICATE.search(head))

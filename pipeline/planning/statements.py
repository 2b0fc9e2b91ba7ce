"""The affirmative form of a true/false statement."""

from __future__ import annotations

import re

from pipeline.planning.clauses import MUST, SUBORDINATOR, WILL, mask_quotations, mask_words
from pipeline.text.folding import fold

_STRESS_QUOTES = re.compile('[「『“"]((?:并?不|并非|没有?|无法)[^「」『』“”"]{0,2})[」』”"]')
_VERDICT = re.compile(
    "(?:,?(?:这|此|以上|上述)[一个种样项]{0,2}的?(?:句话|说法|叙述|观念)|的(?:说法|叙述)|,这)"
    "是?(?:(?P<false>错误?|不对|不正确|有误)|正确|对)的?(?=[。.!]?$)"
)
_QUOTED = re.compile('[「『“"]([^「」『』“”"]+?)。?[」』”"]')
_OBLIGED = re.compile("不(?:得|能|可以?)不")
_CLAUSE_BREAK = re.compile("[,;。:!]")
# A group's name is the word that takes its place. 没有 keeps its 有, as in 台湾没有沙漠.
_NEGATOR = re.compile(
    "^(?:并?不是|并非)(?=所有|每|只有|全部)"
    "|(?:并|绝对?)?(?:(?:不是|(?<=[并绝])非)(?=[不没]|无法)|(?<=[并绝])非(?=[位属]于|是)"
    "|(?P<是>(?<=[并绝])非)|(?P<能>无法)|(?P<需要>无[需须]|不须要?|不必(?!要)|不用)|(?P<可以>不得)"
    "|(?P<有关>无关)|(?P<曾>未曾|从未)|(?P<正确>(?<=是)错误)|(?P<对>(?<=是)错(?=的))"
    "|不|没(?=有)|(?P<有>没)|(?<=并)未)"
)
# After these, dropping the negator gives a contrary or a compatible claim, not the opposite one.
_UNSAFE_LEAD = re.compile(
    f"{SUBORDINATOR}|有些|有的|有时|部分|一些|许多|很多|少数|任何|而|但|却|且|除了|越"
    "|(?:(?<![首古成国])都|[皆均也还就才又既得从]|从来|几乎|可能)$"
)
_UNSAFE_REST = re.compile(
    "^(?:一定|见得|再|到|如|太|少)|而是|而且|并且|但|却|才(?!艺)|以免|就(?![业学医读])"
)
_AUXILIARY = f"{WILL}|应该|必须|可以"
_GOVERNS = re.compile(
    f"(?<![但于])是|使(?![用者])|让|造成|导致|保护|表示|认为|主张|称为|{_AUXILIARY}"
    "|(?:帮助|照顾|解决|改善|避免|禁止|养成|[的在对向把给有])$"
)
_LATER_PREDICATE = re.compile(
    f"是|{_AUXILIARY}|称为|叫做|容易|违反|的(?:人|时候|话)|时(?![期代间区])"
)
_OWN_VERB = re.compile("(?:可以?|能够?|会|应该?|可能|需要?|容易|算)*是?")
_JUDGED = re.compile(".{0,3}的(?:行为|[做作]法|观念|态度|习惯)")
# A clause that only says when or where, and claims nothing itself.
_SETTING = re.compile(
    r"^(?:在|当(?![选地])|依|根据|按照|(?:[西公]元|民国)?\d+年$)"
    "|^(?!.*[是有于为在]).*(?:时[候期代]?|期间|[前后中下]|来说|而言)$"
)
_TWO_CLAIMS = re.compile(f"{MUST}|不是|并非")


def affirm(statement: str) -> tuple[str, bool]:
    """The statement, folded, without its main negation; and whether that reversed its truth.

    A negation that cannot be lifted safely stays in place, for the reader to judge.
    """
    text, flipped = _without_verdict(_STRESS_QUOTES.sub(r"\1", fold(statement)).strip())
    text = _OBLIGED.sub("必须", text)
    for _ in range(2):  # 并非不是 holds two.
        if lifted := _lift(text):
            text, flipped = lifted, not flipped
    return text, flipped


def _without_verdict(text: str) -> tuple[str, bool]:
    """The claim inside …的说法是错的, and whether the verdict denies it."""
    verdict = _VERDICT.search(text)
    if not verdict or not verdict.start():
        return text, False
    claim = text[: verdict.start()]
    if quoted := _QUOTED.fullmatch(claim):
        claim = quoted[1]
    elif verdict[0].startswith("的") and not re.search("[是在有会能要]|[属位]于|可以", claim):
        return text, False  # 伽利略的说法是对的 names a speaker, not a claim.
    return claim + text[verdict.end() :], bool(verdict["false"])


def _lift(text: str) -> str | None:
    """The text with its truth reversed, if a negator governs the whole of its last clause."""
    visible = mask_words(mask_quotations(text)).rstrip("。.! ")
    start = max((mark.end() for mark in _CLAUSE_BREAK.finditer(visible)), default=0)
    # 任期是八年,不是六年 makes two claims, and is false if the first is, whatever the second.
    earlier = _CLAUSE_BREAK.split(visible[:start])[:-1]
    if _TWO_CLAIMS.search(visible, 0, start) or not all(map(_SETTING.search, earlier)):
        return None
    for negator in list(_NEGATOR.finditer(visible[start:]))[:3]:
        if _is_main(negator):
            before, after = text[: start + negator.start()], text[start + negator.end() :]
            return before + (negator.lastgroup or "") + after
    return None


def _is_main(negator: re.Match[str]) -> bool:
    """Whether the negator denies its clause's own predicate, not a modifier or a complement."""
    lead, rest = negator.string[: negator.start()], negator.string[negator.end() :]
    if _UNSAFE_LEAD.search(lead) or _UNSAFE_REST.search(rest) or not (rest or negator.lastgroup):
        return False
    if lead.endswith("是"):
        return rest.endswith("的") or bool(_JUDGED.fullmatch(rest))
    if negator[0].endswith(("非", "不是")) or (lead and rest.startswith(("是", "属于"))):
        return not re.search("认为|表示|主张", lead)
    if _GOVERNS.search(lead) or rest.startswith("的"):
        return False
    own_verb = _OWN_VERB.match(rest)
    after_verb = own_verb.end() if own_verb else 0
    if _LATER_PREDICATE.search(rest, after_verb):
        return False
    # 不好的习惯, and 不能回收的垃圾…: the negator opens a modifier.
    if not lead and "的" in rest:
        return False
    return bool(after_verb) or not re.match("[^在有].?的.", rest)

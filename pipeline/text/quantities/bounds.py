"""The words around a number that loosen it: 超過, 不到, 以上, 約, 將近."""

from __future__ import annotations

import re

from pipeline.text.quantities.quantity import Bound

_BEFORE = re.compile(
    "(?:(?P<AT_MOST>(?:不|未|没有?)[得能可会]?以?(?:超过|多于|高于|大于)|至多|最多)"
    "|(?P<AT_LEAST>(?:不|未)[得能可会]?以?[少低小]于|至少|最少|起码|不下|(?<![不未])年?满)"
    "|(?P<OVER>超[过出越]|[多高大]于|突破|逾|不[止只])"
    "|(?P<UNDER>不[到足满及]|未[满达及]|[少低小]于)"
    "|(?P<JUST_UNDER>将近|接近|(?<![附最邻靠])近|快要?)"
    "|(?P<ABOUT>(?<![条合契节公盟和纽])约|大[约概致]|差不多|估计))[了有为是在达于占]{0,2} ?$"
)
# 不到全岛的一半: what is measured may stand between.
_FAR_BEFORE = re.compile(
    "(?:(?P<OVER>(?<![不未没])超过|不[止只])|(?P<UNDER>(?<![看找买得想做])不[到及]))[^\\W\\d]{1,7}$"
)
_AFTER = re.compile(
    "(?:\\(含\\))?(?:(?P<AT_LEAST>[及或]?以上)|(?P<AT_MOST>[及或]?以[下内]|之内)|(?P<ABOUT>左右|上下))"
)
_AFTER_MOMENT = re.compile(
    "(?P<ABOUT>左右|前后)|(?P<UNDER>[以之]前|前(?![往进来去期]))|(?P<AT_LEAST>[以之]后|以来|后(?![期半]))"
)
_LONGEST_LEAD = 9


def amount_bound(text: str, start: int, end: int) -> tuple[Bound, int, int]:
    """The bound of the amount at this place, and the place widened to take in its words."""
    before = _BEFORE.search(text, max(0, start - _LONGEST_LEAD), start)
    after = _AFTER.match(text, end)
    word = after if after and not (before and after.lastgroup == "ABOUT") else before
    word = word or _FAR_BEFORE.search(text, max(0, start - _LONGEST_LEAD), start)
    bound = Bound[word.lastgroup] if word and word.lastgroup else Bound.EXACT
    return bound, before.start() if before else start, after.end() if after else end


def moment_bound(text: str, start: int, end: int) -> tuple[Bound, int, int]:
    """The same for a date."""
    if (after := _AFTER_MOMENT.match(text, end)) and after.lastgroup:
        return Bound[after.lastgroup], start, after.end()
    if text.endswith(("早于", "晚于"), 0, start):
        return Bound.UNDER if text[start - 2] == "早" else Bound.OVER, start - 2, end
    return Bound.EXACT, start, end

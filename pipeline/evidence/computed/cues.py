"""The wording that calls for arithmetic. Patterns are for folded text."""

from __future__ import annotations

import re

_THAN = "(?<![百对分])比(?![例率赛重])"
DIFFERS = re.compile(
    f"相[差隔距]|差[了距多几]|间隔|隔了|距离|{_THAN}.*[多少早晚高低长短大小快慢久]"
    "|(?:增[加长]|减少|成长|提[高早前]|降低|[上下][升降]|[缩延][短长]|[多少高早晚])(?:了|出|约?(?:多少|几))"
    "|还[要差剩有需]|剩下"
)
COMPARES_LENGTHS = re.compile(f"{_THAN}.*[多少长短久](?!少)|(?:时间|年数|任期).*相差")
SPANS = re.compile("[从自].*[到至]|经[过历]|历[时经]|持续|维持|前后|多久|[年天]之?[后前]|过了|几岁")
ADDS = re.compile("(?<![公中])共(?![同和产])|合[计起]|加[起总上在]|总[和计数]|相加")
REMAINS = re.compile("(?:其[余他它]|剩|[以之]外|不是|没有|未|非(?![常洲]))[^?]*(?:多少|几)")
WIDTH = re.compile("跨|范围|涵盖|幅度|差")
NEXT_YEAR = re.compile("[隔次翌]年")
SHARES = re.compile("占|比[例率]|几分之几")
SHIFTS = re.compile("[年天岁月时][以之]?[后前]|[满早晚过隔大小]了?.{1,4}[年天岁]|周年|岁[时那的]")
UTMOST = re.compile("最[多长久]|连任")
BACKWARDS = re.compile("[年天][以之]?前|早|出生")

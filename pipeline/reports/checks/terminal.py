"""A check's summary, for a terminal."""

from __future__ import annotations

from collections import Counter
from heapq import nlargest

from pipeline.checking.doubt import LIKELY
from pipeline.checking.records import Audit, Finding
from pipeline.reports.checks.words import FINDINGS
from pipeline.words import NOTHING, Language, Words, joined, verbatim

_NAMED = 10


def describe_audit(audit: Audit, language: Language = Language.ENGLISH) -> str:
    counts = Counter(finding for one in audit.checked for finding in one.findings)
    found = (
        Words(f"  {counts[kind]} {kind}", f"  {FINDINGS[kind].chinese}：{counts[kind]} 題")
        for kind in Finding
        if counts[kind]
    )
    likely = (one for one in audit.checked if one.doubt >= LIKELY)
    ids = [one.item.question.id for one in nlargest(_NAMED, likely, key=lambda one: one.doubt)]
    first = joined(map(verbatim, ids), ", ", "、")
    start = Words(f"Start with {first}.", f"請先看：{first.chinese}。") if ids else NOTHING
    lines = [totals(audit), *found, start, coverage_totals(audit)]
    return joined(lines, "\n", "\n").in_language(language)


def totals(audit: Audit) -> Words:
    count = len(audit.checked)
    found = sum(bool(one.findings) for one in audit.checked)
    likely = sum(one.doubt >= LIKELY for one in audit.checked)
    keyless = sum(one.item.key is None for one in audit.checked)
    said = Words(
        f"Questions checked: {count}. With findings: {found}. Likely to need a change: {likely}.",
        f"共檢查 {count} 題，{found} 題有發現，{likely} 題很可能需要修改。",
    )
    without = Words(f"Without a key: {keyless}.", f"{keyless} 題沒有解答。")
    return joined([said, without if keyless else NOTHING], " ", "")


def coverage_totals(audit: Audit) -> Words:
    if not audit.coverage:
        return NOTHING
    lessons, touched = len(audit.coverage), sum(bool(one.tested) for one in audit.coverage)
    paragraphs = sum(one.paragraphs for one in audit.coverage)
    tested = sum(one.tested for one in audit.coverage)
    return Words(
        f"Lessons tested: {touched} of {lessons}. Paragraphs tested: {tested} of {paragraphs}.",
        f"{lessons} 課中考到 {touched} 課，{paragraphs} 段課文中考到 {tested} 段。",
    )

"""Chinese Wikipedia's `-{…}-` markup, which gives a word for each region's readers."""

from __future__ import annotations

import re

# Taiwan's wording first: the exams are mostly Taiwan's. Script alone is folded when matching.
_PREFERRED = ("zh-tw", "zh-hant", "zh-hk", "zh-mo", "zh", "zh-cn", "zh-hans", "zh-sg", "zh-my")
_OPENING = r"-\{(?!\{[^{])"  # not a hyphen before a template
_INNERMOST = re.compile(rf"{_OPENING}((?:(?!{_OPENING}).)*?)\}}-", re.DOTALL)
_FLAGS = re.compile(r"\s*((?:[AHTRDN-]|zh[a-z-]*|[;\s])*)\|")
_VARIANT = re.compile(r"(?:^|;)\s*(?:[^;:]*=>\s*)?(zh(?:-[a-z]+)?)\s*:", re.IGNORECASE)
_HIDING_FLAGS = frozenset({"H", "T", "D", "N", "-"})
_DEEPEST = 5


def resolve_variants(text: str) -> str:
    for _ in range(_DEEPEST):
        if "-{" not in text:
            break
        text = _INNERMOST.sub(lambda match: _shown(match[1]), text)
    return text


def _shown(body: str) -> str:
    if marked := _FLAGS.match(body):
        flags = {flag.strip() for flag in marked[1].split(";")}
        body = body[marked.end() :]
        if flags & _HIDING_FLAGS:
            return ""
        if "R" in flags:
            return body
    before, *rest = _VARIANT.split(body)
    if before or not rest:
        return body
    words = {code.lower(): word for code, word in zip(rest[::2], rest[1::2], strict=True)}
    chosen = next((words[code] for code in _PREFERRED if code in words), rest[1])
    return chosen.strip().removesuffix(";")

"""Chinese Wikipedia's `-{…}-` markup, which gives a word for each region's readers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

# Taiwan's wording first: the exams are mostly Taiwan's. Script alone is folded when matching.
REGIONS = ("zh-tw", "zh-hant", "zh-hk", "zh-mo", "zh", "zh-cn", "zh-hans", "zh-sg", "zh-my")
OPENING = r"-\{(?!\{[^{])"  # not a hyphen before a template

_INNERMOST = re.compile(rf"{OPENING}((?:(?!{OPENING}).)*?)\}}-", re.DOTALL)
_FLAGS = re.compile(r"((?:[AHTRDN;\s-]|zh[a-z-]*+)*+)\|")
_VARIANT = re.compile(r"(?:^|;)\s*+(?:([^;:=]*+)=>\s*+)?(zh(?:-[a-z]+)?)\s*:", re.IGNORECASE)
_HIDING_FLAGS = frozenset({"H", "T", "D", "N", "-"})
_DEEPEST = 5
# Every passage is compared with every rule, and a rule that holds a sentence names nothing.
_MOST_RULES = 300
_LONGEST_WORDING = 30


class Wordings:
    """Chooses what an article shows, and remembers what other regions say, for searching."""

    def __init__(self) -> None:
        self._rules: dict[tuple[str, ...], None] = {}

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """Each group of words for one thing."""
        return iter(self._rules)

    def remember(self, words: Iterable[str]) -> None:
        group = tuple(dict.fromkeys(w for w in words if 0 < len(w) <= _LONGEST_WORDING))
        if len(group) > 1 and len(self._rules) < _MOST_RULES:
            self._rules[group] = None

    def choose(self, by_region: Mapping[str, str]) -> str:
        self.remember(by_region.values())
        preferred = (by_region[region] for region in REGIONS if region in by_region)
        return next(preferred, next(iter(by_region.values()), ""))

    def resolve(self, text: str) -> str:
        for _ in range(_DEEPEST):
            if "-{" not in text:
                break
            text = _INNERMOST.sub(lambda match: self.shown(match[1]), text)
        return text

    def shown(self, rule: str) -> str:
        """What stands between `-{` and `}-`, as a reader in Taiwan sees it."""
        flags: set[str] = set()
        if marked := _FLAGS.match(rule):
            flags, rule = {flag.strip() for flag in marked[1].split(";")}, rule[marked.end() :]
        before, *rest = _VARIANT.split(rule)
        if rest and not before and "R" not in flags:
            words = [word.strip().removesuffix(";") for word in rest[2::3]]
            if rest[0]:  # 悉尼=>zh-tw:雪梨 converts one way
                self.remember([rest[0].strip(), *words])
            rule = self.choose(dict(zip(map(str.lower, rest[1::3]), words, strict=True)))
        return "" if flags & _HIDING_FLAGS else rule

"""Templates, links and variant rules, which nest, replaced by their text from the inside out."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable

from pipeline.corpus.wikipedia.variants import OPENING
from pipeline.corpus.wikipedia.wikitext.tags import shielded

# As in MediaWiki. It also bounds the work that brackets which are never closed can cause.
_DEEPEST = 40
_MARK = re.compile(rf"(\{{\{{|\}}\}}|\[\[|\]\]|{OPENING}|\}}-)")
_CLOSERS = {"{{": "}}", "[[": "]]", "-{": "}-"}
_NOT_PROSE_LINK = re.compile(
    r"\s*(?:(?i:file|image|media|category|cat)|文件|[檔档]案|[圖图][像片]|分[類类]"
    r"|[a-z]{2,3}(?:-[a-z]+)*)\s*:"
)
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *+([^\[\]\n]*+)\]")


def expand(markup: str, template: Callable[[str, bool], str], variant: Callable[[str], str]) -> str:
    """Each function is given what stands between its brackets, with none left inside.

    `template` is also told whether text stands before it on its line.
    """
    first, *rest = _MARK.split(_EXTERNAL_LINK.sub(r"\1", markup))
    pieces = [first]
    awaited: deque[str] = deque(maxlen=_DEEPEST)
    starts: deque[int] = deque(maxlen=_DEEPEST)
    for mark, text in zip(rest[::2], rest[1::2], strict=True):
        if mark in _CLOSERS:
            awaited.append(_CLOSERS[mark])
            starts.append(len(pieces))
        elif mark in awaited:
            while awaited.pop() != mark:
                starts.pop()
            start = starts.pop()
            inside = "".join(pieces[start:])
            if mark == "}}":
                shown = template(inside, _ends_in_text(pieces[max(start - 2, 0) : start]))
            else:
                shown = _link_text(inside) if mark == "]]" else variant(inside)
            pieces[start:] = [shielded(shown)]
        pieces.append(text)
    return "".join(pieces)


def _ends_in_text(pieces: list[str]) -> bool:
    last = next(filter(None, reversed(pieces)), "")
    return last.rstrip(" :*")[-1:] not in ("", "\n")


def _link_text(link: str) -> str:
    target, _, label = link.partition("|")
    return "" if _NOT_PROSE_LINK.match(target) else label or target.lstrip(":")

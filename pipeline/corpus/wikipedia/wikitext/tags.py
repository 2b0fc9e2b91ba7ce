"""HTML and extension tags. Each is read by itself, so one that is never closed costs nothing."""

from __future__ import annotations

import re

from pipeline.corpus.wikipedia.wikitext.lists import ITEM

_NOT_PROSE = (
    "ref|references|gallery|graph|imagemap|mapframe|maplink|score|syntaxhighlight|source|script"
    "|style|templatedata|timeline|includeonly|categorytree|inputbox|hiero|rt|rp"
)
_LITERAL = ("nowiki", "pre", "math", "chem", "ce")
# The content stops at the next tag of the same name, so that no text is searched twice.
_SEALED = re.compile(
    rf"<!--.*?(?:-->|\Z)|<({'|'.join((_NOT_PROSE, *_LITERAL))})\b[^<>]*+"
    r"(?:(?<=/)>|>(?:((?:[^<]++|<(?!/?\1\b))*+)</\1\s*>)?)",
    re.DOTALL | re.IGNORECASE,
)
_EMPHASIS = re.compile("''+|__[A-Z]+__")
_POWER = re.compile(r"<sup>([-−]?\d+)</sup>")
_TAG = re.compile(
    r"<(/?)(br|li|d[ltd]|p|div|span|[bisuq]|su[bp]|small|big|font|center|t(?:able|body|head|[rdht])"
    r"|caption|[ou]l|h[1-6r]|em|strong|code|var|kbd|samp|cite|abbr|dfn|del|ins|strike|mark|time"
    r"|ruby|rb|bd[io]|wbr|blockquote|poem|section|(?:no|only)include|templatestyles)"
    r"(?=[\s/>])([^<>]*+)>",
    re.IGNORECASE,
)
_BREAKS = {"br": " ", "li": ITEM, "dt": ITEM, "dd": ITEM, "p": "\n", "blockquote": "\n"}
# As entities, these mean nothing to the later steps, the last of which turns them back.
_AS_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}|<>'=*!_"}
_BAR, _EQUALS = "\x01", "\x02"
_TABLE_MARKS = {
    "table": f"\n{{{_BAR}\n",
    "/table": f"\n{_BAR}}}\n",
    "tr": f"\n{_BAR}-\n",
    "caption": f"\n{_BAR}+",
}
_CELL_MARKS = {"td": _BAR, "th": "!"}


def without_tags(wikitext: str) -> str:
    """An HTML table becomes a wiki table, whose marks are `shielded`."""
    text = _EMPHASIS.sub("", _SEALED.sub(_sealed_text, wikitext))
    return _TAG.sub(_tag_text, _POWER.sub(r"^\1", text))  # 10<sup>3</sup> must not become 103.


def shielded(text: str) -> str:
    """With marks that an enclosing template does not take for its own."""
    return text.replace("|", _BAR).replace("=", _EQUALS)


def unshielded(text: str) -> str:
    return text.replace(_BAR, "|").replace(_EQUALS, "=")


def _sealed_text(match: re.Match[str]) -> str:
    name, content = (match[1] or "").lower(), match[2] or ""
    is_tex = name == "math" and "\\" in content
    return content.translate(_AS_ENTITIES) if name in _LITERAL and not is_tex else ""


def _tag_text(match: re.Match[str]) -> str:
    name = (match[1] + match[2]).lower()
    if name in _CELL_MARKS:
        return f"\n{_CELL_MARKS[name]} {shielded(match[3])} {_BAR}"
    return _TABLE_MARKS.get(name) or _BREAKS.get(name, "")

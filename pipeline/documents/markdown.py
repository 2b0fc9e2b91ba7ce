"""Markdown without its markup.

It is read line by line and not rendered, since rendering renumbers lists and joins lines, and an
exam's numbers and line breaks are its structure.
"""

from __future__ import annotations

import html
import re
from dataclasses import replace

from pipeline.documents.lines import PICTURE, Document, Line, plain_lines
from pipeline.documents.typography import raised, typeset

_NOT_CONTENT = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w-]+\s*[:=]).*?\n(?:\1|\.\.\.)[ \t]*$"
    r"|<!--(?:(?!<!--).)*?-->|<(rt|rp|script|style)\b[^<>]*>[^<]*</\2>",
    re.DOTALL | re.MULTILINE,
)
_NOT_TEXT = re.compile(r"\s*+(?:\[[^\]]+\]:\s?\S.*|\[\^[^\]]+\]:.*|```.*|~~~.*|[-*_=\s]{3,})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:\s]+")
_UNDERLINE = re.compile(r"={3,}\s*")
_PREFIX = re.compile(r"\s*(?:>\s?)*(?:(#{1,6})(?!#)\s*|([-*+])\s+)?")
_TAGS = "a|b|i|u|p|em|strong|span|div|font|ruby|rb|sub|sup|center|table|tbody|thead|html|body"
_INLINE = (
    (re.compile(r"!\[[^\[\]]*\]\([^()]*\)|<img\b[^<>]*>"), PICTURE),
    (re.compile(r"\[\^[^\[\]]+\]"), ""),
    (re.compile(r"\[([^\[\]]+)\]\((?:[^()]|\([^()]*\))*\)"), r"\1"),
    (re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]+)\]\]"), r"\1"),
    (re.compile(r"\*\*|`"), ""),
    (re.compile(r"(?<![\\\d])\*([^\s*][^*]*)\*"), r"\1"),
    (re.compile(r"(?<!_)__([^_\s][^_]*)__(?!_)"), r"\1"),
    (re.compile(r"<sup>([^<>]*)</sup>"), raised(r"\1")),
    (re.compile(r"</t[dh]>"), "\t"),
    (re.compile(r"<br\s*/?>|</tr>|</summary>"), "\n"),
    (re.compile(f"</?(?:{_TAGS}|t[rdh]|details|summary)(?:\\s[^<>]*)?>"), ""),
    (re.compile(r"\\([!-/:-@\[-`{-~]|$)"), r"\1"),
)
_ENTITY = re.compile(r"&#?\w+;")


def read_markdown(text: str) -> Document:
    text = _NOT_CONTENT.sub(lambda match: "\n" * match[0].count("\n"), text)
    lines: list[Line] = []
    for line in plain_lines(text):
        if lines and _UNDERLINE.fullmatch(line.text):
            lines[-1] = replace(lines[-1], heading=1)
        elif _NOT_TEXT.fullmatch(line.text):
            lines.append(replace(line, text=""))
        elif not _TABLE_RULE.fullmatch(line.text):
            prefix = _PREFIX.match(line.text)
            assert prefix
            if prefix[2]:  # a list item is a paragraph of its own
                lines.append(replace(line, text=""))
            level = len(prefix[1] or "")
            content = line.text[prefix.end() :].rstrip("# " if level else " ")
            lines += (
                Line(part, line.place, line.page, level) for part in _plain(content).split("\n")
            )
    return Document(tuple(lines))


def _plain(text: str) -> str:
    if text.startswith("|"):
        text = "\t".join(cell.strip() for cell in re.split(r"(?<!\\)\|", text.strip("|")))
    for markup, plain in _INLINE:
        text = markup.sub(plain, text)
    return _ENTITY.sub(lambda match: html.unescape(match[0]), typeset(text))

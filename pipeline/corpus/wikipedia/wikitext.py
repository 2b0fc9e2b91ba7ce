"""Wikitext to plain text, a paragraph to a line."""

from __future__ import annotations

import re
from collections.abc import Iterator

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from pipeline.corpus.wikipedia.templates import template_text
from pipeline.corpus.wikipedia.variants import resolve_variants
from pipeline.text.folding import fold

_BACK_MATTER = re.compile(
    r"(?:参考\w{0,2}|参[见看阅]|另见|[注註][释解记脚]|[脚附备][注註]|外部[链连][接结]|延伸阅读"
    r"|相关(?:条目|[链连][接结])|(?:资料)?来源|[与及和、])+"
)
# Footnotes are most of a page's markup, and the parser is slow: it is spared them.
_UNREAD = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:(?!<ref\b).)*?</ref\s*>|__[A-Z]+__|'{2,}",
    re.DOTALL | re.IGNORECASE,
)
_TABLE_INDENT = re.compile(r"^:+[ \t]*(?=\{\|)", re.MULTILINE)  # hides a table from the parser
_NOT_PROSE_LINK = re.compile(
    r"\s*(?:(?i:file|image|media|category|cat)|文件|[檔档]案|[圖图][像片]|分[類类]"
    r"|[a-z]{2,3}(?:-[a-z]+)*)\s*:"
)
_NOT_PROSE_TAGS = frozenset(
    {"gallery", "graph", "imagemap", "mapframe", "references", "score", "syntaxhighlight"}
    | {"ref", "script", "source", "style", "templatedata", "timeline"}
)
_LIST_TAGS = frozenset({"li", "dt", "dd"})
_ITEM = "\x1f"  # marks a list's lines until they are joined
_LETTER = re.compile(r"[^\W\d_]")
_STOPS = tuple("。！？；：，、.!?;:")


def is_back_matter(heading: str) -> bool:
    """Whether a section holds references and links, not knowledge."""
    return _BACK_MATTER.fullmatch(fold(heading).strip()) is not None


def plain_text(wikitext: str) -> str:
    # A variant rule holds | and ; of its own, which the parser would take for markup.
    markup = resolve_variants(_TABLE_INDENT.sub("", _UNREAD.sub("", wikitext)))
    page = mwparserfromhell.parse(markup, skip_style_tags=True)
    return "\n".join(_paragraphs("".join(_body(page))))


def _body(page: Wikicode) -> Iterator[str]:
    skipped_level = None
    for node in page.nodes:
        if isinstance(node, nodes.Heading):
            if skipped_level is None or node.level <= skipped_level:
                skipped_level = node.level if is_back_matter(_text(node.title)) else None
            yield "\n"
        elif skipped_level is None:
            yield _node_text(node)


def _paragraphs(text: str) -> Iterator[str]:
    """A list joins the line that introduces it: its items say little on their own."""
    paragraph = ""
    for line in text.split("\n"):
        words = line.replace(_ITEM, " ").strip()
        if not line.startswith(_ITEM):
            if _LETTER.search(paragraph):
                yield paragraph
            paragraph = words
        elif words:
            paragraph += words if not paragraph or paragraph.endswith(_STOPS) else f"；{words}"
    if _LETTER.search(paragraph):
        yield paragraph


def _text(code: Wikicode | None) -> str:
    return "".join(map(_node_text, code.nodes)) if code else ""


def _node_text(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return node.value
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Wikilink() if not _NOT_PROSE_LINK.match(str(node.title)):
            return _text(node.text) or _text(node.title).lstrip(":")
        case nodes.ExternalLink():
            return _text(node.title) if node.brackets else str(node.url)
        case nodes.Template():
            values = [_text(p.value).strip() for p in node.params if str(p.name).strip().isdigit()]
            return template_text(_text(node.name), values)
        case nodes.Tag():
            return _tag_text(node)
    return ""


def _tag_text(tag: nodes.Tag) -> str:
    name = str(tag.tag).lower()
    if name in _NOT_PROSE_TAGS:
        return ""
    if name == "table":
        return f"\n{_table_text(tag)}\n"
    if name == "br":
        return " "
    text = _text(tag.contents)
    if name in _LIST_TAGS:
        return _ITEM + text
    if name == "sup" and text.lstrip("-−").isdecimal():
        return f"^{text}"  # 10<sup>3</sup> must not become 103.
    return "" if name == "math" and "\\" in text else text


def _table_text(table: nodes.Tag) -> str:
    """Each row as a sentence, with the column's name before each value where they line up."""
    # The first row needs no |- before it, and then its cells belong to the table itself.
    rows = [table, *table.contents.filter_tags(recursive=False, matches=lambda t: t.tag == "tr")]
    columns: list[str] = []
    said = []
    for row in rows:
        tags = row.contents.filter_tags(recursive=False)
        cells = [tag for tag in tags if tag.tag in ("td", "th") and not str(tag).startswith("|+")]
        values = [" ".join(_text(cell.contents).replace(_ITEM, " ").split()) for cell in cells]
        if len(cells) > 1 and not columns and all(cell.tag == "th" for cell in cells):
            columns = values
            continue
        names = columns if len(columns) == len(values) else [""] * len(values)
        pairs = zip(names, values, strict=True)
        if sentence := "，".join(f"{n}：{value}" if n else value for n, value in pairs if value):
            said.append(sentence.rstrip("。") + "。")
    return "".join(said)

"""Word's automatic numbering and heading levels, which are in no paragraph's text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from pipeline.documents.list_labels import list_label

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_NAMESPACES = {"": W.strip("{}"), "w": W.strip("{}")}
_DEEPEST_STYLE = 20


def setting(element: Element | None, path: str) -> str | None:
    """The w:val of the descendant at a path such as "numPr/ilvl"; "" if it has none."""
    found = None if element is None else element.find(path, _NAMESPACES)
    return None if found is None else found.get(f"{W}val", "")


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._by_id = _index(root, "style", "styleId")

    def inherited(self, element: Element, style_path: str, path: str) -> str | None:
        """A paragraph's or a run's own setting, or else that of its style."""
        sources = (element, *self._lineage(setting(element, style_path)))
        return next((value for each in sources if (value := setting(each, path)) is not None), None)

    def heading_level(self, paragraph: Element) -> int:
        for style in self._lineage(setting(paragraph, "pPr/pStyle")):
            if named := re.fullmatch(r"heading (\d)", (setting(style, "name") or "").lower()):
                return int(named[1])
        outline = self.inherited(paragraph, "pPr/pStyle", "pPr/outlineLvl")
        return (int(outline) + 1) % 10 if outline else 0

    def _lineage(self, name: str | None) -> Iterator[Element]:
        for _ in range(_DEEPEST_STYLE):
            if name not in self._by_id:
                return
            yield self._by_id[name]
            name = setting(self._by_id[name], "basedOn")


class Numbering:
    """Counts list items, so it must be shown the paragraphs in document order."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = _index(root, "num", "numId")
        self._definitions = _index(root, "abstractNum", "abstractNumId")
        self._defining = {
            setting(definition, "styleLink"): name for name, definition in self._definitions.items()
        }
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[Element, int]] = set()

    def label(self, paragraph: Element) -> str:
        chosen = self._lists.get(self._styles.inherited(paragraph, "pPr/pStyle", "pPr/numPr/numId"))
        depth = int(self._styles.inherited(paragraph, "pPr/pStyle", "pPr/numPr/ilvl") or 0)
        level = None if chosen is None else self._level(chosen, depth)
        if chosen is None or level is None or setting(level, "numFmt") == "bullet":
            return ""
        # Lists that share a definition count on from each other, unless one overrides the start.
        counts = self._counts.setdefault(self._definition_id(chosen), {})
        restart = setting(chosen, f"lvlOverride[@w:ilvl='{depth}']/startOverride")
        if restart and (chosen, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts.get(depth, int(setting(level, "start") or 1) - 1) + 1
        self._begun.add((chosen, depth))
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]

        def number(placeholder: re.Match[str]) -> str:
            own = int(placeholder[1]) - 1
            style = setting(self._level(chosen, own), "numFmt") or ""
            return list_label(style, counts.get(own, 1))

        return re.sub(r"%(\d)", number, setting(level, "lvlText") or "") + " "

    def _definition_id(self, chosen: Element) -> str | None:
        """A definition may hold only the name of a list style, which another one defines."""
        own = setting(chosen, "abstractNumId")
        style = setting(self._definitions.get(own), "numStyleLink")
        return self._defining.get(style, own) if style else own

    def _level(self, chosen: Element, depth: int) -> Element | None:
        path = f".//{W}lvl[@{W}ilvl='{depth}']"
        own = chosen.find(path)
        definition = self._definitions.get(self._definition_id(chosen))
        return definition.find(path) if own is None and definition is not None else own


def _index(root: Element | None, tag: str, attribute: str) -> dict[str | None, Element]:
    members = () if root is None else root.iterfind(W + tag)
    return {member.get(W + attribute, ""): member for member in members}

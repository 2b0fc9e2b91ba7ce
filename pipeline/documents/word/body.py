"""A docx file's body, in document order and with its tracked changes accepted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from lxml.etree import _Element as Element

from pipeline.documents.archives import local_name
from pipeline.documents.lines import HIDDEN, HIDE, PICTURE, UNHIDE, Line, row_texts
from pipeline.documents.symbols import drawn
from pipeline.documents.typography import raised, typeset, underlined
from pipeline.documents.word.equations import field_text, math_text
from pipeline.documents.word.numbering import Numbering, Styles, W

_SKIPPED = frozenset({"pPr", "rPr", "del", "moveFrom", "rt", "Fallback"})
_CHARACTERS = {"tab": " ", "ptab": " ", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
_DRAWINGS = frozenset({"drawing", "pict", "object"})
_IMAGES = ("{*}pic", "{*}imagedata", "{*}chart")
_OFF = (None, "0", "false", "off", "none")


class Body:
    def __init__(
        self,
        styles: Styles,
        numbering: Numbering,
        paged: bool,
        embedded: Callable[[Element], Iterable[Line]],
    ) -> None:
        self.page = 1
        self._styles = styles
        self._numbering = numbering
        # Word records where it last broke the pages; other writers leave only the forced breaks.
        self._paged = paged
        self._embedded = embedded
        self._fields: list[str] = []

    def blocks(self, parent: Element) -> Iterator[Line]:
        joining = ""
        for child in parent:
            name = local_name(child)
            if name == "p" and _joins_the_next(child):
                joining += self._text(child)
            elif name == "p":
                yield from self._paragraph(child, joining)
                joining = ""
            elif name == "tr":
                yield from self._row(child)
            elif name == "altChunk":
                yield from self._embedded(child)
            elif name not in _SKIPPED:
                yield from self.blocks(child)

    def _paragraph(self, paragraph: Element, opening: str) -> Iterator[Line]:
        page = self.page
        text = typeset(opening + self._text(paragraph)).replace(UNHIDE + HIDE, "")
        page += text.lstrip().startswith("\f")
        unseen = _is_deleted(paragraph) or paragraph.find(f"{W}pPr/{W}rPr/{W}vanish") is not None
        if not unseen or HIDDEN.sub("", text).strip():
            text = self._numbering.label(paragraph) + text
        yield Line(text.replace("\f", ""), page=page, heading=self._styles.heading_level(paragraph))

    def _row(self, row: Element) -> Iterator[Line]:
        if row.find(f"{W}trPr/{W}del") is not None:
            return
        page = self.page
        cells = [
            [line.text for line in self.blocks(cell)]
            for cell in row
            if local_name(cell) in ("tc", "sdt") and cell.find(f"{W}tcPr/{W}cellDel") is None
        ]
        self.page = min(self.page, page + 1) if len(cells) > 1 else self.page
        yield from (Line(text, page=page) for text in row_texts(cells))

    def _text(self, element: Element) -> str:
        name = local_name(element)
        if name == "t":
            return element.text or ""
        if name in _SKIPPED:
            return ""
        if name == "lastRenderedPageBreak" or element.get(f"{W}type") == "page":
            turned = self._paged == (name == "lastRenderedPageBreak")
            self.page += turned
            return "\f" * turned
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name == "sym":
            return drawn(element.get(f"{W}font", ""), chr(int(element.get(f"{W}char", "20"), 16)))
        if name in _DRAWINGS:
            return self._drawing(element)
        if name in ("fldChar", "instrText"):
            return self._field(element)
        if name == "oMath":
            return math_text(element)
        if name == "AlternateContent":  # one thing in several notations: the first that we know
            return next(filter(None, ("".join(map(self._text, each)) for each in element)), "")
        text = "".join(map(self._text, element))
        if name == "fldSimple":
            return field_text(element.get(f"{W}instr", "")) or text
        return self._styled(element, text) if name == "r" and text else text

    def _styled(self, run: Element, text: str) -> str:
        fonts = run.find(f"{W}rPr/{W}rFonts")
        if fonts is not None:
            text = drawn(fonts.get(f"{W}ascii") or fonts.get(f"{W}hAnsi", ""), text)
        setting = partial(self._styles.inherited, run, "rPr/rStyle")
        hidden = setting("rPr/vanish")
        if hidden is None:
            paragraph = next(run.iterancestors(f"{W}p"))
            hidden = self._styles.inherited(paragraph, "pPr/pStyle", "rPr/vanish")
        if hidden not in _OFF:
            return "\n".join(HIDE + part + UNHIDE for part in text.split("\n"))
        if setting("rPr/vertAlign") == "superscript":
            return raised(text)
        return text if text == text.strip() or setting("rPr/u") in _OFF else underlined(text)

    def _drawing(self, element: Element) -> str:
        """The text of each box in it, after a picture's mark if it is more than boxes."""
        box = f"{W}txbxContent"
        around = next(element.iterancestors(box), None)
        boxes = [b for b in element.iter(box) if next(b.iterancestors(box), None) is around]
        texts = [line.text for each in boxes for line in self.blocks(each)]
        if not texts:
            return PICTURE
        pictured = len(boxes) > 1 or next(element.iter(*_IMAGES), None) is not None
        return "\n".join([PICTURE * pictured, *texts, ""])

    def _field(self, element: Element) -> str:
        """A field's code spreads over many runs."""
        kind = element.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append("")
        elif self._fields and kind is None:
            self._fields[-1] += element.text or ""
        elif self._fields and kind == "end":
            return field_text(self._fields.pop())
        return ""


def _is_deleted(paragraph: Element) -> bool:
    """Whether its paragraph mark is, which holds its number and its style."""
    return any(paragraph.find(f"{W}pPr/{W}rPr/{W}{how}") is not None for how in ("del", "moveFrom"))


def _joins_the_next(paragraph: Element) -> bool:
    following = paragraph.itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt")
    return _is_deleted(paragraph) and getattr(next(following, None), "tag", "") == f"{W}p"

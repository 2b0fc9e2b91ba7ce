"""Excel workbooks.

The XML is read directly. openpyxl builds a cell for every empty one that has a format, cannot
open Strict OOXML, and does not tell an empty cell from a formula that was never calculated.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from pipeline.documents.archives import local_name, open_archive, read_xml, related_parts
from pipeline.documents.limits import check_cells
from pipeline.documents.lines import PICTURE
from pipeline.documents.sheets.number_formats import BUILT_IN, shown_number
from pipeline.documents.sheets.table import Position, Table, column_name, sheet_from
from pipeline.documents.typography import raised, typeset, underlined
from pipeline.words import Words

_BOOK = "xl/workbook.xml"
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_ESCAPE = re.compile("_x([0-9A-C][0-9A-F]{3})_")


def read_xlsx(path: Path) -> list[Table]:
    with open_archive(path) as archive:
        return list(_Workbook(path, archive).sheets())


class _Workbook:
    def __init__(self, path: Path, archive: ZipFile) -> None:
        self._path, self._archive = path, archive
        self._book, self._parts = read_xml(archive, _BOOK), related_parts(archive, _BOOK)
        self._strings = [_text(each) for each in self._members("sharedstrings.xml", "{*}si")]
        codes = BUILT_IN | {
            int(each.get("numFmtId", "")): each.get("formatCode", "")
            for each in self._members("styles.xml", "{*}numFmts/{*}numFmt")
        }
        styles = self._members("styles.xml", "{*}cellXfs/{*}xf")
        self._formats = dict(enumerate(codes.get(int(s.get("numFmtId", "0")), "") for s in styles))
        settings = self._book.find("{*}workbookPr")
        self._from_1904 = settings is not None and settings.get("date1904") in ("1", "true")

    def sheets(self) -> Iterator[Table]:
        for entry in self._book.iterfind("{*}sheets/{*}sheet"):
            link = next((v for name, v in entry.attrib.items() if name.endswith("}id")), "")
            hidden = entry.get("state", "visible") != "visible"
            yield self._sheet(self._parts[link], entry.get("name", ""), hidden)

    def _members(self, part: str, path: str) -> list[Element]:
        names = (name for name in self._parts.values() if name.lower().endswith(part))
        return [each for name in names for each in read_xml(self._archive, name).iterfind(path)]

    def _sheet(self, part: str, name: str, hidden: bool) -> Table:
        cells: dict[Position, str] = {}
        merges, uncalculated, row = [], [], -1
        xml = io.BytesIO(_without_empty(b"row", _without_empty(b"c", self._archive.read(part))))
        wanted = ("{*}row", "{*}mergeCell")
        for _, element in etree.iterparse(xml, tag=wanted, resolve_entities=False):
            if local_name(element) == "mergeCell":
                first, _, last = element.get("ref", "").partition(":")
                top = _position(first)
                merges.append((top, _position(last or first)[0] - top[0] + 1))
                continue
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element.iterfind("{*}c"):
                column = _position(reference)[1] if (reference := cell.get("r")) else column + 1
                if (text := self._shown(cell)) is None:
                    uncalculated.append(f"{column_name(column)}{row + 1}")
                elif text:
                    cells[row, column] = text
            check_cells(self._path, len(cells))
            element.clear()
        for position in self._pictures(part):
            cells[position] = cells.get(position, "") + PICTURE
        table = sheet_from(self._path, name, cells, merges, hidden=hidden)
        return replace(table, notes=(_formula_note(uncalculated),)) if uncalculated else table

    def _shown(self, cell: Element) -> str | None:
        """None for a formula whose result the file does not hold."""
        kind, value = cell.get("t", "n"), cell.findtext("{*}v")
        if kind == "inlineStr":
            return "".join(map(_text, cell.iterfind("{*}is")))
        if not value:
            calculated = cell.find("{*}f") is None or (kind == "str" and value is not None)
            return "" if calculated else None
        if kind == "n":
            code = self._formats.get(int(cell.get("s", "0")), "")
            return shown_number(float(value), code, self._from_1904)
        if kind == "b":
            return "TRUE" if value in ("1", "true") else "FALSE"
        if kind == "d":
            return value.removesuffix("T00:00:00")
        return self._strings[int(value)] if kind == "s" else value

    def _pictures(self, sheet: str) -> Iterator[Position]:
        for part in related_parts(self._archive, sheet).values():
            if re.search(r"/drawing\d*\.xml$", part):
                for corner in read_xml(self._archive, part).iterfind("*[{*}pic]/{*}from"):
                    yield int(corner.findtext("{*}row", "")), int(corner.findtext("{*}col", ""))


def _without_empty(tag: bytes, xml: bytes) -> bytes:
    """Formatting whole columns leaves millions of empty cells, which would take long to parse.

    A run of them stays if what follows has no address, and so is placed by counting them.
    """
    prefix = re.search(rb"<(\w+:)?sheetData", xml)
    name = ((prefix and prefix[1]) or b"") + tag
    run = rb"(?:<%b\b[^<>]*+(?:(?<=/)>|>\s*+</%b>)\s*+)++" % (name, name)
    return re.sub(rb'%b(?=</|<[^<>]*\sr=")|(%b)' % (run, run), rb"\1", xml)


def _text(string: Element) -> str:
    text = string.findtext("{*}t") or ""
    for run in string.iterfind("{*}r"):
        part = run.findtext("{*}t") or ""
        if run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None:
            part = raised(part)
        text += part if run.find("{*}rPr/{*}u") is None else underlined(part)
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), typeset(text)).replace("\r", "")


def _position(reference: str) -> Position:
    found = _REFERENCE.fullmatch(reference)
    if not found:
        raise ValueError(reference)
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]) - 1, column - 1


def _formula_note(cells: list[str]) -> Words:
    named = ", ".join(cells[:5]) + "…" * (len(cells) > 5)
    return Words(
        f"the formula in {named} has no stored value and was read as empty; "
        "open the file in Excel and save it",
        f"{named} 的公式沒有儲存計算結果，已當成空白；請用 Excel 開啟後存檔",
    )

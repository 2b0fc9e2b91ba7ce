"""Cells as a spreadsheet shows them."""

from datetime import date, time

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from pipeline.documents import limits
from pipeline.documents.formats import detect_format, read_tables
from pipeline.errors import InputError
from tests.documents.builders import rewrite_zip, write_open_document, write_xlsx

DAY = date(1987, 7, 15)


def sheet_of(path):
    return read_tables(path, detect_format(path), None)[0]


def one_cell(path, value, code="General"):
    book = Workbook()
    book.active["A1"] = value
    book.active["A1"].number_format = code
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.75, "# ?/?", "3/4"),
        (0.256, "0.0%", "25.6%"),
        (3, "00", "03"),
        (186.6, '0"公里"', "187公里"),
        (23_400_000, "#,##0", "23,400,000"),
        (1_234_567_890_123, "General", "1234567890123"),
        (0.1 + 0.2, "General", "0.3"),
        (DAY, "m/d", "7/15"),
        (DAY, "mm-dd-yy", "1987/7/15"),  # the built-in short date, which follows the locale
        (DAY, '[$-404]gge"年"m"月"', "民國76年7月"),
        (DAY, "[$-404]e/m/d aaaa", "76/7/15 星期三"),
        (DAY, r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "1987年7月15日"),
        (time(19, 30), '上午/下午h"時"mm"分"', "下午7時30分"),
        (1e12, "m/d", "1000000000000"),
        (CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "3")), "@", "10^3"),
    ],
)
def test_number_formats(tmp_path, value, code, text):
    assert sheet_of(one_cell(tmp_path / "a.xlsx", value, code)).rows == ((text,),)


def test_a_date_format_that_only_chinese_editions_have(tmp_path):
    path = one_cell(tmp_path / "a.xlsx", DAY, "mm-dd-yy")
    rewrite_zip(path, lambda xml: xml.replace('numFmtId="14"', 'numFmtId="58"'))
    assert sheet_of(path).rows == (("7月15日",),)


def test_strict_ooxml(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"甲": [["島", 5]]})
    old, new = "schemas.openxmlformats.org/{}/2006", "purl.oclc.org/ooxml/{}"
    for part in ("spreadsheetml", "officeDocument"):
        rewrite_zip(path, lambda xml, part=part: xml.replace(old.format(part), new.format(part)))
    assert sheet_of(path).rows == (("島", "5"),)


def test_a_formula_without_a_value_gets_a_note(tmp_path):
    sheet = sheet_of(write_xlsx(tmp_path / "a.xlsx", {"甲": [["島", "=1+1"]]}))
    assert sheet.rows == (("島",),)
    assert "formula in B1 has no stored value" in sheet.notes[0]


def test_empty_cells_are_not_data(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_CELLS", 10)
    empty = "".join(f'<row r="{n}"><c r="XFD{n}" s="0"/></row>' for n in range(2, 500))
    path = write_xlsx(tmp_path / "a.xlsx", {"甲": [["島"]]})
    rewrite_zip(path, lambda xml: xml.replace("</sheetData>", f"{empty}</sheetData>"))
    assert sheet_of(path).rows == (("島",),)
    with pytest.raises(InputError, match="more than 10 cells"):
        sheet_of(write_xlsx(tmp_path / "b.xlsx", {"甲": [["島"] * 11]}))


def test_cells_without_an_address_follow_the_one_before(tmp_path):
    row = '<row r="2"/><row><c r="B3"/><c><v>7</v></c></row>'
    path = write_xlsx(tmp_path / "a.xlsx", {"甲": [["島"]]})
    rewrite_zip(path, lambda xml: xml.replace("</sheetData>", f"{row}</sheetData>"))
    assert sheet_of(path).rows == (("島",), (), ("", "", "7"))


def test_an_ods_file_repeats_rows_and_cells(tmp_path):
    def ods(content, rows, columns):
        cell = f'<table:table-cell table:number-columns-repeated="{columns}">{content}'
        row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-cell>'
        body = f'<table:table table:name="甲">{row}</table:table-row></table:table>'
        return sheet_of(write_open_document(tmp_path / "a.ods", "spreadsheet", body)).rows

    assert ods("<text:p>島</text:p>", 2, 2) == (("島", "島"),) * 2
    assert ods("", 1_000_000, 16_384) == ()
    with pytest.raises(InputError, match="cells"):
        ods("<text:p>島</text:p>", 1_000_000, 16_384)

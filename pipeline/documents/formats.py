"""Which kind of file this is, judged by its first bytes and then by its name, and its reader.

Each reader's library loads only when a file needs it.
"""

from __future__ import annotations

import re
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path

from pipeline.documents.archives import damaged_file, encrypted_file, open_archive
from pipeline.documents.encodings import read_text
from pipeline.documents.json_lines import is_long_json_lines
from pipeline.documents.libreoffice import RICH_TEXT, WORD_97, as_docx
from pipeline.documents.limits import check_file, empty_file
from pipeline.documents.lines import PICTURE, Document, plain_lines
from pipeline.documents.markdown import read_markdown
from pipeline.documents.places import at
from pipeline.documents.sheets.delimited import read_delimited
from pipeline.documents.sheets.table import Table
from pipeline.errors import InputError
from pipeline.words import Words


class Format(Enum):
    TEXT = auto()
    MARKDOWN = auto()
    HTML = auto()
    WEB_ARCHIVE = auto()
    WORD = auto()
    OLD_WORD = auto()
    RTF = auto()
    OPEN_TEXT = auto()
    SLIDES = auto()
    PDF = auto()
    PICTURE = auto()
    EPUB = auto()
    DELIMITED = auto()
    WORKBOOK = auto()
    OLD_WORKBOOK = auto()
    OPEN_WORKBOOK = auto()
    PARQUET = auto()
    JSON = auto()
    MOODLE = auto()


SHEETS = frozenset({Format.DELIMITED, Format.WORKBOOK, Format.OLD_WORKBOOK, Format.OPEN_WORKBOOK})
"""The formats that `read_tables` reads."""
BANKS = SHEETS | {Format.PARQUET, Format.MOODLE}
"""The formats that can hold questions and no lessons."""

_XML_PROLOGUE = rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
_BY_SIGNATURE = {
    rb"%PDF-": Format.PDF,
    rb"PAR1": Format.PARQUET,
    rb"\{\\rtf": Format.RTF,
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": Format.PICTURE,
    _XML_PROLOGUE + rb"<(?i:!doctype html|html)": Format.HTML,
    _XML_PROLOGUE + rb"<quiz\b": Format.MOODLE,
    rb"(?i:MIME-Version:)": Format.WEB_ARCHIVE,
}
_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown"), Format.MARKDOWN),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
    **dict.fromkeys((".mht", ".mhtml"), Format.WEB_ARCHIVE),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format.JSON),
    **dict.fromkeys((".csv", ".tsv"), Format.DELIMITED),
    ".xml": Format.MOODLE,
}
_BY_MEMBER = {
    "word/": Format.WORD,
    "xl/workbook.xml": Format.WORKBOOK,
    "ppt/": Format.SLIDES,
    "META-INF/container.xml": Format.EPUB,
}
_BY_MEDIA_TYPE = {
    b"opendocument.text": Format.OPEN_TEXT,
    b"opendocument.spreadsheet": Format.OPEN_WORKBOOK,
}
_BY_STREAM = {
    "WordDocument": Format.OLD_WORD,
    **dict.fromkeys(("Workbook", "Book"), Format.OLD_WORKBOOK),
}
_BINARY_SUFFIXES = frozenset(
    {
        ".docx",
        ".xlsx",
        ".pptx",
        ".odt",
        ".ods",
        ".pdf",
        ".epub",
        ".parquet",
        ".png",
        ".jpg",
        ".jpeg",
    }
)
_COMPRESSED = re.compile(rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf")
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
_MARKUP = re.compile(rb"\s*<[a-zA-Z!]")
_SAVE_AS_NEW = Words("Save it as .docx, .xlsx or .pptx.", "請另存為 .docx、.xlsx 或 .pptx。")


def detect_format(path: Path) -> Format:
    check_file(path, streamed=is_long_json_lines(path))
    with path.open("rb") as file:
        head = file.read(1024).removeprefix(b"\xef\xbb\xbf")
    suffix = path.suffix.lower()
    if head.startswith(b"PK\3\4"):
        return _archive_format(path)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return _old_office_format(path)
    for signature, kind in _BY_SIGNATURE.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if suffix == ".pdf" and b"%PDF-" in head:
        return Format.PDF
    # Web sites export tables and papers as bare HTML under the names of Office's old formats.
    if suffix in (".doc", ".xls") and _MARKUP.match(head):
        return Format.HTML
    if _COMPRESSED.match(head):
        what = Words("It is a compressed archive.", "這是壓縮檔。")
        raise InputError(what, at(path), Words("Unpack it first.", "請先解壓縮。"))
    if suffix in _BINARY_SUFFIXES:
        what = Words(f"It is not really a {suffix} file.", f"這其實不是 {suffix} 檔。")
        raise InputError(
            what, at(path), Words("Save it again or rename it.", "請重新存檔或更改副檔名。")
        )
    return _BY_SUFFIX.get(suffix, Format.JSON if _JSON.match(head) else Format.TEXT)


def read_document(path: Path, kind: Format, encoding: str | None) -> Document:
    """The lines of any format that holds running text."""
    match kind:
        case Format.PDF:
            from pipeline.documents.pdf.reading import read_pdf

            return read_pdf(path)
        case Format.PICTURE:
            from pipeline.documents.scans.reading import read_picture

            return read_picture(path)
        case Format.WORD:
            from pipeline.documents.word.reading import read_word

            return _with_text(path, read_word(path, partial(_read_embedded, encoding=encoding)))
        case Format.OLD_WORD | Format.RTF:
            with as_docx(path, RICH_TEXT if kind is Format.RTF else WORD_97) as copy:
                return read_document(copy, Format.WORD, encoding)
        case Format.OPEN_TEXT:
            from pipeline.documents.open_document import read_open_text

            return _with_text(path, read_open_text(path))
        case Format.SLIDES:
            from pipeline.documents.slides import read_slides

            return _with_text(path, read_slides(path))
        case Format.EPUB:
            from pipeline.documents.epub import read_epub

            return read_epub(path, encoding)
        case Format.WEB_ARCHIVE:
            from pipeline.documents.web_pages import read_web_archive

            return read_web_archive(path, encoding)
    text, notes = read_text(path, encoding)
    if kind is Format.HTML:
        from pipeline.documents.web_pages import read_html

        return replace(read_html(path, text), notes=notes)
    if kind is Format.MARKDOWN:
        return replace(read_markdown(text), notes=notes)
    return Document(plain_lines(text), notes)


def read_tables(path: Path, kind: Format, encoding: str | None) -> list[Table]:
    """Each sheet of a file whose format is one of `SHEETS`."""
    match kind:
        case Format.WORKBOOK:
            from pipeline.documents.sheets.xlsx import read_xlsx

            return read_xlsx(path)
        case Format.OLD_WORKBOOK:
            from pipeline.documents.sheets.xls import read_xls

            return read_xls(path)
        case Format.OPEN_WORKBOOK:
            from pipeline.documents.sheets.ods import read_ods

            return read_ods(path)
    text, notes = read_text(path, encoding)
    return [replace(read_delimited(path, text), notes=notes)]


def _read_embedded(path: Path, encoding: str | None) -> Document:
    return read_document(path, detect_format(path), encoding)


def _with_text(path: Path, document: Document) -> Document:
    if any(line.text.replace(PICTURE, "").strip() for line in document.lines):
        return document
    if not any(PICTURE in line.text for line in document.lines):
        raise empty_file(path)
    what = Words("It holds only pictures, like a scan.", "檔案裡只有圖片，像是掃描檔。")
    remedy = Words("Save it as PDF, whose pictures are read.", "請另存為 PDF，才能辨識圖中的文字。")
    raise InputError(what, at(path), remedy)


def _archive_format(path: Path) -> Format:
    with open_archive(path) as archive:
        names = archive.namelist()
        media_type = archive.read("mimetype") if "mimetype" in names else b""
    kinds = [kind for part, kind in _BY_MEDIA_TYPE.items() if part in media_type]
    kinds += (kind for part, kind in _BY_MEMBER.items() if any(n.startswith(part) for n in names))
    if not kinds:
        what = Words(
            "It is a zip archive, and no Word, Excel, PowerPoint, odt, ods or EPUB file.",
            "這是 zip 壓縮檔，而不是 Word、Excel、PowerPoint、odt、ods 或 EPUB 檔。",
        )
        remedy = Words("Unpack it, or save it as one of those.", "請先解壓縮，或另存為上述格式。")
        raise InputError(what, at(path), remedy)
    return kinds[0]


def _old_office_format(path: Path) -> Format:
    from olefile import OleFileIO

    try:
        with OleFileIO(str(path)) as file:
            encrypted = file.exists("EncryptedPackage")
            kinds = [kind for stream, kind in _BY_STREAM.items() if file.exists(stream)]
    except (OSError, ValueError, ArithmeticError) as error:
        raise damaged_file(path, error) from None
    if encrypted:
        raise encrypted_file(path)
    if not kinds:
        what = Words(
            "It is in an old Office format that is not read.", "不支援這種舊版 Office 格式。"
        )
        raise InputError(what, at(path), _SAVE_AS_NEW)
    return kinds[0]

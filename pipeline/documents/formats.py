"""Which kind of file this is, judged by its first bytes and then by its name."""

from __future__ import annotations

import re
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from pipeline.documents.encodings import read_text
from pipeline.documents.limits import check_file
from pipeline.documents.lines import Document, plain_lines
from pipeline.documents.markdown import read_markdown
from pipeline.errors import InputError


class Format(Enum):
    TEXT = auto()
    MARKDOWN = auto()
    HTML = auto()
    JSON = auto()
    DELIMITED = auto()
    WORD = auto()
    PDF = auto()
    EPUB = auto()
    WORKBOOK = auto()
    PARQUET = auto()


_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown"), Format.MARKDOWN),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format.JSON),
    **dict.fromkeys((".csv", ".tsv"), Format.DELIMITED),
}
_BY_MEMBER = (
    ("word/", Format.WORD),
    ("xl/", Format.WORKBOOK),
    ("META-INF/container.xml", Format.EPUB),
)
_REFUSED = (
    (re.compile(rb"\{\\rtf"), "is an RTF file; save it as .docx"),
    (re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0"), "is a picture; run OCR on it first"),
    (re.compile(rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf"), "is a compressed archive; unpack it first"),
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_BINARY_SUFFIXES = (".docx", ".xlsx", ".pdf", ".epub", ".parquet")
_HTML = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*"')


def detect_format(path: Path) -> Format:
    check_file(path)
    with path.open("rb") as file:
        head = file.read(1024).removeprefix(b"\xef\xbb\xbf")
    suffix = path.suffix.lower()
    if head.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in head):
        return Format.PDF
    if head.startswith(b"PAR1"):
        return Format.PARQUET
    if head.startswith(b"PK\3\4"):
        return _archive_format(path)
    if head.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
            raise InputError(f"{path} is encrypted; save a copy without the password.")
        raise InputError(f"{path} is in the old .doc or .xls format; save it as .docx or .xlsx.")
    for signature, complaint in _REFUSED:
        if signature.match(head):
            raise InputError(f"{path} {complaint}.")
    if suffix in _BINARY_SUFFIXES:
        raise InputError(f"{path} is not really a {suffix} file; save it again or rename it.")
    if _HTML.match(head):
        return Format.HTML
    return _BY_SUFFIX.get(suffix, Format.JSON if _JSON.match(head) else Format.TEXT)


def read_document(path: Path, kind: Format, encoding: str | None) -> Document:
    """The lines of any format that holds running text. Each library loads only when needed."""
    if kind is Format.WORD:
        from pipeline.documents.word.body import read_word

        return read_word(path)
    if kind is Format.PDF:
        from pipeline.documents.pdf.reading import read_pdf

        return read_pdf(path)
    if kind is Format.EPUB:
        from pipeline.documents.web_pages import read_epub

        return read_epub(path, encoding)
    text, notes = read_text(path, encoding)
    if kind is Format.HTML:
        from pipeline.documents.web_pages import read_html

        return replace(read_html(text), notes=notes)
    if kind is Format.MARKDOWN:
        return replace(read_markdown(text), notes=notes)
    return Document(plain_lines(text), notes)


def _archive_format(path: Path) -> Format:
    from pipeline.documents.archives import open_archive

    with open_archive(path) as archive:
        names = archive.namelist()
    for prefix, kind in _BY_MEMBER:
        if any(name.startswith(prefix) for name in names):
            return kind
    raise InputError(f"{path} is not a docx, xlsx or EPUB file; unpack it or save it as one.")

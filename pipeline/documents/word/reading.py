"""A docx file's parts, put together as a document."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from lxml.etree import _Element as Element

from pipeline.documents.archives import open_archive, parse_xml, related_parts
from pipeline.documents.lines import Document, Line
from pipeline.documents.places import at, numbered_paragraphs, shown_as
from pipeline.documents.word.body import Body
from pipeline.documents.word.numbering import Numbering, Styles, W
from pipeline.errors import InputError
from pipeline.words import Words

_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"


def read_word(path: Path, read_file: Callable[[Path], Document]) -> Document:
    """`read_file` reads a file that is embedded whole (altChunk), as web exporters write them."""
    with open_archive(path) as archive:
        mains = filter(re.compile(r"word/document\d*\.xml").fullmatch, archive.namelist())
        main = min(mains, default="")
        root = _part(archive, main)
        if root is None:
            what = Words("It is not a Word document.", "這不是 Word 文件。")
            raise InputError(what, at(path), Words("Save it as .docx.", "請另存為 .docx。"))
        parts = related_parts(archive, main)

        def embedded(chunk: Element) -> tuple[Line, ...]:
            name = parts.get(next(iter(chunk.attrib.values()), ""))
            if name is None:
                raise ValueError("altChunk")
            with TemporaryDirectory() as folder:
                copy = Path(folder, f"embedded{posixpath.splitext(name)[1]}")
                copy.write_bytes(archive.read(name))
                with shown_as(copy, path):
                    return read_file(copy).lines

        styles = Styles(_part(archive, "word/styles.xml"))
        numbering = Numbering(_part(archive, "word/numbering.xml"), styles)
        paged = root.find(f".//{W}lastRenderedPageBreak") is not None
        body = Body(styles, numbering, paged, embedded)
        blocks = list(body.blocks(root))
    if body.page == 1:
        blocks = [replace(block, page=None) for block in blocks]
    return Document(numbered_paragraphs(blocks))


def _part(archive: ZipFile, name: str) -> Element | None:
    if name not in archive.namelist():
        return None
    # Strict OOXML is the same vocabulary under another namespace.
    return parse_xml(archive.read(name).replace(_STRICT, W.strip("{}").encode()))

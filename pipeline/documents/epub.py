"""An EPUB's pages in reading order, without its front matter."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from pipeline.documents.archives import open_archive, read_xml
from pipeline.documents.encodings import decode
from pipeline.documents.lines import Document, Line
from pipeline.documents.places import at
from pipeline.documents.web_pages import Pages, is_skipped_role
from pipeline.errors import InputError
from pipeline.words import Words


def read_epub(path: Path, encoding: str | None) -> Document:
    with open_archive(path) as archive:
        rootfile = read_xml(archive, "META-INF/container.xml").find(".//{*}rootfile")
        package_name = "" if rootfile is None else rootfile.get("full-path", "")
        package = read_xml(archive, package_name)
        listed = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        front = {
            reference.get("href")
            for reference in package.iterfind(".//{*}reference")
            if is_skipped_role(reference.get("type", ""))
        }
        locked = set()
        if "META-INF/encryption.xml" in archive.namelist():
            ciphers = read_xml(archive, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
            locked = {unquote(cipher.get("URI", "")) for cipher in ciphers}
        pages = Pages()
        lines: list[Line] = []
        for entry in package.iterfind(".//{*}itemref"):
            item = listed[entry.get("idref")]
            href = item.get("href", "")
            name = posixpath.normpath(posixpath.join(package_name, "..", unquote(href)))
            if name in locked:
                raise InputError(
                    Words("The book is encrypted (DRM).", "這本電子書有 DRM 加密。"),
                    at(path),
                    Words("Ask its publisher for an open copy.", "請向出版社索取未加密的版本。"),
                )
            aside = entry.get("linear") == "no" or "nav" in item.get("properties", "").split()
            if not aside and href not in front and "html" in item.get("media-type", "html"):
                text, _ = decode(archive.read(name), f"{path}, {name}", encoding)
                read = pages.lines(path, text)
                lines += (replace(line, place=at(name, line.place)) for line in read)
    return Document(tuple(lines))

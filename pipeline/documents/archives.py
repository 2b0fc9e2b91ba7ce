"""The zip archives of XML that Office, OpenDocument and EPUB files are."""

from __future__ import annotations

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lxml import etree

from pipeline.documents.limits import check_unpacked
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.words import Words


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """Any damage met inside the block becomes one message."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            check_unpacked(path, sum(member.file_size for member in members))
            if any(member.flag_bits & 1 for member in members):
                raise encrypted_file(path)
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        NotImplementedError,
        RecursionError,
        SyntaxError,
        TypeError,
        ValueError,
    ) as error:
        raise damaged_file(path, error) from None


def read_xml(archive: zipfile.ZipFile, name: str) -> etree._Element:
    return parse_xml(archive.read(name))


def parse_xml(data: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    return etree.fromstring(data, parser)


def local_name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def related_parts(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """The members of an Office file that one of its parts refers to, by the ids that it uses."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    links = read_xml(archive, listing) if listing in archive.namelist() else ()
    return {
        link.get("Id", ""): posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        for link in links
        if (target := link.get("Target")) and link.get("TargetMode") != "External"
    }


def damaged_file(path: Path, cause: object) -> InputError:
    what = Words(f"The file is damaged ({cause}).", "檔案已損毀。")
    return InputError(what, at(path), Words("Open it and save it again.", "請開啟後重新存檔。"))


def encrypted_file(path: Path) -> InputError:
    remedy = Words("Save a copy without the password.", "請另存一份沒有密碼的檔案。")
    return InputError(Words("The file is encrypted.", "檔案已加密。"), at(path), remedy)

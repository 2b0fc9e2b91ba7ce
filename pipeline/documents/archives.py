"""The zip archives of XML that docx, xlsx and EPUB files are."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lxml import etree

from pipeline.documents.limits import check_unpacked
from pipeline.errors import InputError


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """Any damage met inside the block becomes one message."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            check_unpacked(path, sum(member.file_size for member in members))
            if any(member.flag_bits & 1 for member in members):
                raise InputError(f"{path} is encrypted; save a copy without the password.")
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        NotImplementedError,
        SyntaxError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"{path} is damaged ({error}); open it and save it again.") from None


def read_xml(archive: zipfile.ZipFile, name: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    return etree.fromstring(archive.read(name), parser)

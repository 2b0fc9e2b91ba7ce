"""Files that a browser sent. Their names are shown to the user, and never used as paths."""

from __future__ import annotations

import hashlib
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from pipeline.words import Words, reworded

_LONGEST_NAME = 200
_SUFFIX = re.compile(r"\.[a-z]{1,8}\Z")
_ID = re.compile(r"(?<![0-9a-f])([0-9a-f]{16})(\.[a-z]{1,8})?")


class Edition(StrEnum):
    CURRENT = "current"
    PREVIOUS = "previous"
    """Never answered from, and only compared with."""


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    path: Path
    """Its stem is the upload's id, which is the same for every upload of this name."""


def shown_name(sent_name: str | None) -> str:
    base = re.split(r"[/\\]", sent_name or "")[-1][-_LONGEST_NAME:]
    return "".join(char if char.isprintable() else " " for char in base).strip() or "upload"


def receive(stream: BinaryIO, sent_name: str | None, folder: Path) -> Upload:
    name = shown_name(sent_name)
    # The readers go by the suffix where a file's first bytes do not tell its format.
    suffix = _SUFFIX.search(name.lower())
    path = folder / (hashlib.sha256(name.encode()).hexdigest()[:16] + (suffix[0] if suffix else ""))
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return Upload(name, path)


def with_names(text: str, names: Mapping[str, str]) -> str:
    """Put the names that the user knows where `text` has the ids of uploads."""

    def restore(match: re.Match[str]) -> str:
        name = names.get(match[1])
        if name is None:
            return match[0]
        return name if match[2] else name.rpartition(".")[0] or name

    return _ID.sub(restore, text)


def about_uploads(words: Words, paths: Sequence[Path], names: Mapping[str, str]) -> Words:
    """A message, without the paths at which the uploads are kept."""

    def shown(text: str) -> str:
        for path in paths:
            text = text.replace(str(path), path.name)
        return with_names(text, names)

    return reworded(words, shown)

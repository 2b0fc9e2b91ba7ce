"""Textbooks that were removed or replaced, kept for a while so that this can be undone."""

from __future__ import annotations

import json
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pipeline.files import write_text
from pipeline.web.uploads import Edition, Upload

KEPT_SECONDS = 30 * 24 * 60 * 60
"""How long whatever is deleted on the page can be restored."""
_ABOUT = "about.json"


@dataclass(frozen=True, slots=True)
class Discard:
    id: str
    upload: Upload
    edition: Edition
    time: float


class Discards:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def listed(self) -> list[Discard]:
        """The latest first."""
        found = []
        for path in self._folder.glob(f"*/{_ABOUT}"):
            with suppress(FileNotFoundError):  # It is being restored or erased.
                about = json.loads(path.read_bytes())
                upload = Upload(about["name"], path.with_name(about["file"]))
                if upload.path.exists():
                    edition = Edition(about["edition"])
                    found.append(Discard(path.parent.name, upload, edition, about["time"]))
        return sorted(found, key=lambda discard: -discard.time)

    def take(self, edition: Edition, upload: Upload) -> None:
        folder = self._folder / secrets.token_hex(8)
        about = {"name": upload.name, "file": upload.path.name, "edition": edition}
        write_text(folder / _ABOUT, json.dumps(about | {"time": time.time()}))
        upload.path.replace(folder / upload.path.name)

    def erase(self, discard: Discard) -> None:
        shutil.rmtree(self._folder / discard.id)

    def erase_expired(self) -> None:
        for discard in self.listed():
            if discard.time < time.time() - KEPT_SECONDS:
                self.erase(discard)

"""A reader with all that its scores are weighed by."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

from pipeline.answering.clues import ClueWriter
from pipeline.readers.base import Reader
from pipeline.selection.calibration import Calibration
from pipeline.selection.precedents import Precedents
from pipeline.text.overlap import Rarity


@dataclass(frozen=True, slots=True)
class Model:
    reader: Reader
    calibration: Calibration
    rarity: Rarity
    precedents: Precedents
    clue_writer: ClueWriter | None = None
    """It is the reader or a part of it, so the reader's fingerprint covers it."""

    @property
    def fingerprint(self) -> str:
        """Changes whenever an answer could. The reader's own covers its base model's revision."""
        tables = (self.rarity.file, self.precedents.file)
        digest = hashlib.sha256(repr(self.calibration).encode())
        for file in tables:
            digest.update(file.read_bytes())
        return f"{self.reader.fingerprint}-{digest.hexdigest()[:16]}"

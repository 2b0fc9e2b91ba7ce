"""The folder that a new reader is written to."""

from __future__ import annotations

import shutil
from pathlib import Path

from pipeline.answering.model import Model
from pipeline.errors import InputError
from pipeline.files import replacing
from pipeline.readers.manifest import CHECKPOINT
from pipeline.words import Words, verbatim


def check_output(folder: Path, *, resumes: bool) -> None:
    """It must be new or empty or, for work that `resumes`, that of a run which was stopped."""
    empty = folder.is_dir() and all(file.name.startswith(".") for file in folder.iterdir())
    if folder.exists() and not (empty or (resumes and (folder / CHECKPOINT).is_file())):
        raise InputError(
            Words(
                "It already holds a finished reader or other files.",
                "其中已有訓練完成的模型或其他檔案。",
            ),
            verbatim(folder),
            Words("Name a new folder.", "請指定新的資料夾。", ("output",)),
        )


def copy_tables(model: Model, folder: Path) -> None:
    """A new reader keeps its own, so that no later release's can upset its calibration."""
    for table in (model.rarity.file, model.precedents.file):
        with replacing(folder / table.name) as scratch:
            shutil.copyfile(table, scratch)

"""The file that says which reader a model's folder holds, and how it was built and trained."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pipeline.errors import InputError, newer_format
from pipeline.files import write_text
from pipeline.words import Words, verbatim

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
CHECKPOINT = "checkpoint.pt"


def is_model_folder(path: Path) -> bool:
    return (path / MANIFEST).is_file()


@contextmanager
def reading_manifest(path: Path, reader: str) -> Iterator[dict[str, Any]]:
    """A missing or ill-formed field met inside the block is reported as damage to the model."""
    try:
        manifest = json.loads((path / MANIFEST).read_text(encoding="utf-8"))
        if manifest["format_version"] > FORMAT_VERSION:
            raise newer_format(path)
        if (found := manifest["reader"]) != reader:
            raise InputError(
                Words(
                    f"It holds a {found} reader, not a {reader} one.",
                    f"這是 {found} 模型，不是 {reader} 模型。",
                ),
                verbatim(path),
                Words(f"Choose the {found} reader.", f"請改選 {found}。", ("reader",)),
            )
        yield manifest
    except (ValueError, KeyError, TypeError, OSError) as error:
        raise InputError(
            Words(f"The model is damaged ({error}).", f"模型已損毀（{error}）。"),
            verbatim(path),
            Words("Train it again.", "請重新訓練。", command="train"),
        ) from error


def write_manifest(path: Path, reader: str, fields: Mapping[str, object]) -> None:
    manifest = {"format_version": FORMAT_VERSION, "reader": reader, **fields}
    write_text(path / MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=2) + "\n")


def base_stamps(base: str) -> list[tuple[str, int, float]]:
    """A base model in a local folder may change under the same name, so fingerprints hold these."""
    files = sorted(Path(base).iterdir()) if Path(base).is_dir() else []
    return [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files]

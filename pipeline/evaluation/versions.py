"""What made a set of figures, so that they can be told apart and made again."""

from __future__ import annotations

import hashlib
import json
import platform
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from pipeline.answering.answerer import Answerer
from pipeline.exams import item_to_json
from pipeline.index.shelf import Catalogue
from pipeline.records import Item

_LIBRARIES = ("pyserini", "onnxruntime", "torch", "transformers", "ir-measures", "scipy")


def describe_versions(
    name: str, items: Sequence[Item], answerer: Answerer, shelf: Catalogue, run: Path | None
) -> dict[str, str]:
    """`name` is that of the questions' file; `run` is a TREC run that stood in for retrieval."""
    package = Path(__file__).parents[1]
    source = b"".join(file.read_bytes() for file in sorted(package.rglob("*.py")))
    questions = json.dumps([item_to_json(item) for item in items])
    libraries = ", ".join(map(_release, _LIBRARIES))
    return {
        "questions": f"{name} ({_digest(questions.encode())})",
        "model": answerer.model.fingerprint,
        "calibration": _digest(repr(answerer.model.calibration).encode()),
        "index": shelf.description,
        **({"run": f"{run.name} ({_digest(run.read_bytes())})"} if run else {}),
        "code": f"{_release('textbook-qa')} (source {_digest(source)})",
        "libraries": f"Python {platform.python_version()}, {libraries}",
    }


def _release(name: str) -> str:
    try:
        return f"{name} {metadata.version(name)}"
    except metadata.PackageNotFoundError:
        return f"{name} not installed"


def _digest(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()[:16]}"

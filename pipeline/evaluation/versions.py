"""What made a set of figures, so that they can be told apart and made again."""

from __future__ import annotations

import hashlib
import json
import platform
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.answering.answerer import Answerer

if TYPE_CHECKING:
    from pipeline.index.opened import Index

_LIBRARIES = ("pyserini", "onnxruntime", "torch", "transformers", "ir-measures", "scipy")


def describe_versions(questions: Path, answerer: Answerer, index: Index) -> dict[str, str]:
    package = Path(__file__).parents[1]
    source = b"".join(file.read_bytes() for file in sorted(package.rglob("*.py")))
    sizes = ", ".join(f"{index.size(part)} {part} passages" for part in index.sources)
    calibration = json.dumps(asdict(answerer.calibration), sort_keys=True)
    libraries = ", ".join(map(_release, _LIBRARIES))
    return {
        "questions": f"{questions.name} ({_digest(questions.read_bytes())})",
        "model": answerer.reader.fingerprint,
        "calibration": _digest(calibration.encode()),
        "index": f"{index.fingerprint} ({sizes})",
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

"""What tells whether another process, now or later, would give the same answers."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path
from secrets import token_hex

import pipeline
from pipeline.answering.answerer import Answerer
from pipeline.engine.parts import Parts
from pipeline.evidence.blanks.filling import RANKER_FILE
from pipeline.evidence.sources import GoldEvidence
from pipeline.records import Item, Question

_SAMPLE = Item(
    Question("", "臺灣最長的河川是哪一條？", ("淡水河", "濁水溪", "高屏溪")),
    evidence=("濁水溪發源於合歡山，是臺灣最長的河川。流域最廣的則是高屏溪。",),
)


def of_the_program(_: Parts) -> str:
    """Two checkouts may differ under one version number."""
    return f"{pipeline.__version__}+{_source_digest()}"


def of_the_model(parts: Parts) -> str:
    return parts.model.fingerprint


def of_the_evidence(parts: Parts) -> str:
    given = parts.configuration
    if given.evidence != "retrieved":
        return given.evidence
    if given.retriever is None:
        return parts.index.fingerprint
    # Without a fingerprint nothing says that it is unchanged.
    own = getattr(given.retriever, "fingerprint", None) or token_hex(8)
    return f"{parts.shelf.description}-{own}"


def of_the_arithmetic(parts: Parts) -> str:
    """Another kind of processor, or another release of a library, may round int8 differently."""
    [reading] = Answerer(parts.model, GoldEvidence([_SAMPLE])).read_batch([_SAMPLE.question])
    return hashlib.sha256(ascii(reading.scores).encode()).hexdigest()[:12]


@cache
def _source_digest() -> str:
    digest, package = hashlib.sha256(), Path(pipeline.__file__).parent
    for name in sorted(file.relative_to(package).as_posix() for file in package.rglob("*.py")):
        digest.update((package / name).read_bytes().replace(b"\r", b""))
    digest.update(RANKER_FILE.read_bytes().replace(b"\r", b""))
    return digest.hexdigest()[:12]

"""A trained GenMC on disk: a manifest, and the trained weights that go on top of its backbone."""

from __future__ import annotations

import gzip
import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import InputError
from pipeline.files import replacing
from pipeline.readers.base_model import PAPERS_BASE
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.manifest import (
    MANIFEST,
    base_stamps,
    is_model_folder,
    reading_manifest,
    write_manifest,
)
from pipeline.words import Words, verbatim

if TYPE_CHECKING:
    from torch import Tensor

SHIPPED = Path(__file__).parents[2] / "models" / "genmc"

_PARTS, _ANSWERS = "genmc-*.safetensors", "genmc-*.json.gz"
_LARGEST_PART = 23_900_000  # with its header, a file stays within 24 MB


class Variant(StrEnum):
    """The paper's model, and the four that it is compared with."""

    GENMC = "genmc"
    VANILLA = "text2text-vanilla"
    ENCODER = "text2text-enc"
    WEAK_CLUE = "weak-clue"
    TOKEN_CLUE = "token-clue"

    @property
    def has_clue(self) -> bool:
        return self not in (Variant.VANILLA, Variant.ENCODER)

    @property
    def matches(self) -> bool:
        """Whether dual attention matches each option with the clue."""
        return self in (Variant.GENMC, Variant.WEAK_CLUE)


class Generator(StrEnum):
    DECODER = "decoder"
    """Writes the clue token by token."""
    TERMS = "terms"
    """Chooses it among spans of passages and the answers that it was taught."""


@dataclass(frozen=True, slots=True)
class Design:
    base: str = PAPERS_BASE
    variant: Variant = Variant.GENMC
    layers: int = 6
    """How many of a BERT's lowest layers make the encoder. An encoder-decoder stays whole."""
    layout: Layout = Layout.ONE_PASS
    """For a BERT. An encoder-decoder encodes each pair on its own."""
    rank: int = 16
    clue_tokens: int = 12
    generator: Generator = Generator.DECODER
    evidence_layers: int | None = None
    """How many of a BERT's layers compute the evidence's states, if not all."""


@dataclass(frozen=True, slots=True)
class Trained:
    path: Path
    design: Design
    parts: tuple[str, ...]
    answers: str | None = None
    """This file, like each part, is named for its content."""

    def fingerprint(self) -> str:
        stamps = base_stamps(self.design.base)
        return _digest(repr((self.design, self.parts, self.answers, stamps)).encode())

    def weights(self) -> dict[str, Tensor]:
        from safetensors.torch import load

        shards = (load(self._content(name, _PARTS)) for name in self.parts)
        return {name: weight for shard in shards for name, weight in shard.items()}

    def pairs(self) -> list[tuple[str, str]]:
        """The stems that it was taught, each with its answer."""
        if self.answers is None:
            return []
        return list(map(tuple, json.loads(gzip.decompress(self._content(self.answers, _ANSWERS)))))

    def _content(self, name: str, pattern: str) -> bytes:
        file = self.path / name
        if not file.is_file() or _named(pattern, content := file.read_bytes()) != name:
            raise InputError(
                Words("The file is missing or damaged.", "檔案不見了或已損壞。"),
                verbatim(file),
                Words("Train the model again.", "請重新訓練模型。", command="train"),
            )
        return content


def open_trained(path: Path) -> Trained:
    if not is_model_folder(path):
        raise InputError(
            Words(
                f"This is not a trained GenMC: it has no {MANIFEST}.",
                f"這不是訓練好的 GenMC：裡面沒有 {MANIFEST}。",
            ),
            verbatim(path),
            Words(
                "Train one with genmc as the reader.",
                "請以 genmc 為模型訓練一個。",
                command="train",
            ),
        )
    with reading_manifest(path, "genmc") as manifest:
        fields = manifest["architecture"]
        named = {
            "variant": Variant(fields["variant"]),
            "layout": Layout(fields["layout"]),
            "generator": Generator(fields.get("generator", Generator.DECODER)),
        }
        design = Design(**fields | named)
        return Trained(path, design, tuple(manifest["parts"]), manifest.get("answers"))


def save_trained(
    path: Path,
    design: Design,
    weights: dict[str, Tensor],
    training: dict[str, object],
    pairs: Sequence[tuple[str, str]] = (),
) -> None:
    """The manifest is replaced last, so a kill leaves either the old model or the new one."""
    from huggingface_hub import split_torch_state_dict_into_shards
    from safetensors.torch import save

    halves = {name: weight.detach().half().cpu() for name, weight in weights.items()}
    shards = split_torch_state_dict_into_shards(halves, max_shard_size=_LARGEST_PART)
    parts = [
        _store(path, _PARTS, save({name: halves[name] for name in names}))
        for names in shards.filename_to_tensors.values()
    ]
    packed = gzip.compress(json.dumps(pairs).encode(), mtime=0)
    answers = _store(path, _ANSWERS, packed) if pairs else None
    fields = {"architecture": asdict(design), "parts": parts, "answers": answers}
    write_manifest(path, "genmc", fields | {"training": training})
    for file in [*path.glob(_PARTS), *path.glob(_ANSWERS)]:
        if file.name not in (*parts, answers):
            file.unlink()


def _store(path: Path, pattern: str, content: bytes) -> str:
    name = _named(pattern, content)
    with replacing(path / name) as scratch:
        scratch.write_bytes(content)
    return name


def _named(pattern: str, content: bytes) -> str:
    return pattern.replace("*", _digest(content))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]

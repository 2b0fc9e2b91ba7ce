"""A trained GenMC on disk: a manifest, and the trained weights that go on top of its backbone."""

from __future__ import annotations

import hashlib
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

_PARTS = "genmc-*.safetensors"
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


@dataclass(frozen=True, slots=True)
class Trained:
    path: Path
    design: Design
    parts: tuple[str, ...]
    """Each file is named for its content."""

    def fingerprint(self) -> str:
        return _digest(repr((self.design, self.parts, base_stamps(self.design.base))).encode())

    def weights(self) -> dict[str, Tensor]:
        from safetensors.torch import load

        weights: dict[str, Tensor] = {}
        for name in self.parts:
            file = self.path / name
            if not file.is_file() or _part_name(content := file.read_bytes()) != name:
                raise InputError(
                    Words("The file is missing or damaged.", "檔案不見了或已損壞。"),
                    verbatim(file),
                    Words("Train the model again.", "請重新訓練模型。", command="train"),
                )
            weights |= load(content)
        return weights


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
        named = {"variant": Variant(fields["variant"]), "layout": Layout(fields["layout"])}
        return Trained(path, Design(**fields | named), tuple(manifest["parts"]))


def save_trained(
    path: Path, design: Design, weights: dict[str, Tensor], training: dict[str, object]
) -> None:
    """The manifest is replaced last, so a kill leaves either the old model or the new one."""
    from huggingface_hub import split_torch_state_dict_into_shards
    from safetensors.torch import save

    halves = {name: weight.detach().half().cpu() for name, weight in weights.items()}
    shards = split_torch_state_dict_into_shards(halves, max_shard_size=_LARGEST_PART)
    parts = []
    for names in shards.filename_to_tensors.values():
        content = save({name: halves[name] for name in names})
        parts.append(_part_name(content))
        with replacing(path / parts[-1]) as scratch:
            scratch.write_bytes(content)
    fields = {"architecture": asdict(design), "parts": parts, "training": training}
    write_manifest(path, "genmc", fields)
    for file in list(path.glob(_PARTS)):
        if file.name not in parts:
            file.unlink()


def _part_name(content: bytes) -> str:
    return _PARTS.replace("*", _digest(content))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]

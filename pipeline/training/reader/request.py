"""What a user can choose about a training run, beyond the questions and the index."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path

from pipeline.errors import InputError
from pipeline.readers.bert import folder as bert_folder
from pipeline.readers.genmc import folder as genmc_folder
from pipeline.readers.manifest import is_model_folder
from pipeline.words import Words

_FOR_GENMC = ("variant", "generator_weight", "generator_only", "answers")


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    output: Path
    reader: str = "bert"
    model: str | None = None
    """A base model, a trained reader to continue from, or "shipped"."""
    teacher: Path | None = None
    """The whole reader that a trimmed one learns to agree with."""
    groups: tuple[Path, ...] = ()
    dev: Path | None = None
    epochs: float = 2
    learning_rate: float = 3e-4
    batch_size: int = 16
    seed: int = 0
    evidence_tokens: int = 200
    skip_long: bool = False
    layout: str | None = None
    layers: int | None = None
    evidence_layers: int | None = None
    int8: bool = False
    variant: str | None = None
    generator_weight: float | None = None
    generator_only: bool = False
    answers: tuple[Path, ...] = ()
    """The questions whose answers a GenMC may give as clues, if not the training questions."""

    @property
    def start(self) -> Path | None:
        """The trained reader that the run continues from, unless it starts from a base model."""
        if self.model == "shipped":
            return (genmc_folder if self.reader == "genmc" else bert_folder).SHIPPED
        return Path(self.model) if self.model and is_model_folder(Path(self.model)) else None

    def __post_init__(self) -> None:
        genmc = self.reader == "genmc"
        others = ("evidence_layers", "groups", "teacher") if genmc else _FOR_GENMC
        unset = {field.name: field.default for field in fields(self)}
        if given := tuple(name for name in others if getattr(self, name) != unset[name]):
            raise InputError(
                Words(
                    f"This setting is not for the {self.reader} reader.",
                    f"這項設定不適用於 {self.reader} 模型。",
                    (*given, "reader"),
                )
            )
        if self.generator_only and self.dev:
            raise InputError(
                Words(
                    "Dev questions measure the reader, which this run does not train.",
                    "驗證題用來評量作答的表現，而這次只訓練線索產生器。",
                    ("dev", "generator_only"),
                )
            )
        weak = self.variant == genmc_folder.Variant.WEAK_CLUE or self.generator_weight == 0
        if self.generator_only and weak:
            raise InputError(
                Words(
                    "Without the generator's loss, the generator alone would learn nothing.",
                    "不計線索產生器的損失，單獨訓練它就學不到任何東西。",
                    ("generator_only", "generator_weight", "variant"),
                )
            )

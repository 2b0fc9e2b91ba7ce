"""What the two kinds of GenMC network share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

from pipeline.errors import InputError
from pipeline.planning.plan import Plan
from pipeline.readers.base import Prompt
from pipeline.readers.genmc.backbone import Clue
from pipeline.readers.genmc.folder import Design, Trained
from pipeline.readers.genmc.vocabulary import Vocabulary
from pipeline.records import Evidence
from pipeline.words import Words, verbatim


@dataclass(frozen=True, slots=True)
class Output:
    """Each list has an entry for each prompt, or none where the network has no such thing."""

    choice: list[Tensor]
    features: list[Tensor]
    """A row for each candidate, from which the yes/no layer judges it."""
    questions: list[Tensor] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    letters: list[Tensor] = field(default_factory=list)
    """Text2Text-vanilla's log-probability of writing each candidate's letter."""


class GenMC(nn.Module, ABC):
    design: Design
    vocabulary: Vocabulary
    entailment: nn.Linear

    @abstractmethod
    def room(self, stem: str, candidates: Sequence[str]) -> int: ...

    @abstractmethod
    def clue(self, plan: Plan, look_up: Callable[[], Sequence[Evidence]]) -> str:
        """In the script of the question, which is all that it takes from the options."""

    @abstractmethod
    def forward(self, prompts: Sequence[Prompt]) -> Output: ...

    def train(self, mode: bool = True) -> Self:
        """Adapters this small need no dropout, and the clue should be the one met in use."""
        return super().train(False)

    def trained_weights(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def load(self, trained: Trained) -> None:
        saved = trained.weights()
        shapes = {name: value.shape for name, value in self.trained_weights().items()}
        if shapes != {name: value.shape for name, value in saved.items()}:
            base = self.design.base
            raise InputError(
                Words(f"The weights do not fit {base}.", f"權重與 {base} 不相符。"),
                verbatim(trained.path),
            )
        self.load_state_dict(saved, strict=False)

    def merge_adapters(self) -> None:
        for module in self.modules():
            if isinstance(module, LoraLayer):
                module.merge()

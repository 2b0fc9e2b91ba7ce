"""The state of a training run on disk, from which it resumes."""

from __future__ import annotations

import io
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from pipeline.errors import InputError
from pipeline.files import replacing
from pipeline.words import Words, verbatim

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class Progress:
    step: int = 0
    seconds: float = 0.0
    dev_accuracies: list[float] = field(default_factory=list)
    kept_epoch: int = 0


@dataclass(frozen=True, slots=True)
class Checkpoint:
    file: Path
    identity: str
    weights: list[Tensor]
    stateful: list[Any]

    def save(self, progress: Progress) -> None:
        state = {
            "identity": self.identity,
            "progress": asdict(progress),
            "weights": [weight.detach() for weight in self.weights],
            "states": [part.state_dict() for part in self.stateful],
        }
        # Given a file, torch reports a full disk as an error of its own that names no cause.
        torch.save(state, content := io.BytesIO())
        with replacing(self.file) as scratch:
            scratch.write_bytes(content.getvalue())

    def restore(self) -> Progress:
        if not self.file.exists():
            return Progress()
        try:
            state = torch.load(self.file, map_location="cpu", weights_only=True)
        except Exception as error:  # torch raises pickle's, zip's and its own errors
            raise InputError(
                Words("It is damaged.", "檔案已損毀。"),
                verbatim(self.file),
                Words("Delete it to start again.", "請刪除後重新訓練。"),
            ) from error
        if state["identity"] != self.identity:
            raise InputError(
                Words(
                    "It is from a run with other questions or settings.",
                    "它來自題目或設定不同的另一次訓練。",
                ),
                verbatim(self.file),
                Words(
                    "Repeat that run's command to resume it, or delete the file to start again.",
                    "請重新執行那次訓練的指令以接續，或刪除這個檔案後重新開始。",
                ),
            )
        with torch.no_grad():
            for weight, saved in zip(self.weights, state["weights"], strict=True):
                weight.copy_(saved)
        for part, saved in zip(self.stateful, state["states"], strict=True):
            part.load_state_dict(saved)
        step = state["progress"]["step"]
        _log.info(Words(f"Resuming after step {step}.", f"從第 {step} 步之後接續。"))
        return Progress(**state["progress"])

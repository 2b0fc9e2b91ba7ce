"""BERT-MC as something that the training loop can train."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from pipeline.readers.bert.families import encoder_of, network_of, tokenizer_of, trained_network
from pipeline.readers.bert.folder import Architecture, ModelFolder
from pipeline.readers.bert.trimming import Trimming
from pipeline.readers.manifest import write_manifest
from pipeline.records import Verdict
from pipeline.training.reader.distilling import KEY_WEIGHT, taught
from pipeline.training.reader.examples import Example

# The marks start at zero beside hidden states of unit size, and must catch up.
MARK_RATE_FACTOR = 8


class BertTrainee(nn.Module):
    def __init__(
        self,
        architecture: Architecture,
        start: ModelFolder | None,
        teacher: ModelFolder | None = None,
    ) -> None:
        super().__init__()
        self.architecture = architecture
        self._trimming = start.trimming if start else None
        self.network = network_of(architecture, self._trimming)
        self.encoder = encoder_of(
            architecture.family, tokenizer_of(architecture), architecture.layout
        )
        if start:
            self.network.load_adapter(start.adapter)
        self.teacher = trained_network(teacher) if teacher else None

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self.encoder.room(stem, candidates)

    def parameter_groups(self, rate: float) -> list[dict[str, object]]:
        adapter = self.network.adapter()
        marks = adapter.pop("marks.weight")
        return [
            {"params": list(adapter.values()), "lr": rate},
            {"params": [marks], "lr": rate * MARK_RATE_FACTOR},
        ]

    def forward(self, examples: Sequence[Example]) -> tuple[Tensor, list[Tensor]]:
        sequences = [part for example in examples for part in self.encoder.encode(example.prompt)]
        if self.teacher:
            scored, apart = taught(self.network, self.teacher, sequences)
        else:
            scored, apart = self.network(sequences), None
        logits = scored.split([len(example.holds) for example in examples])
        loss = torch.stack(list(map(reading_loss, examples, logits))).sum()
        return loss if apart is None else KEY_WEIGHT * loss + len(examples) * apart, list(logits)

    def save(self, folder: Path, training: dict[str, object]) -> None:
        model = ModelFolder(folder, self.architecture)
        self.network.save_adapter(model.adapter)
        if self._trimming and model.trimming:
            Trimming.load(self._trimming).save(model.trimming)
        write_manifest(
            folder, "bert", {"architecture": asdict(self.architecture), "training": training}
        )


def reading_loss(example: Example, logits: Tensor) -> Tensor:
    """BERT-MC's softmax loss on one head, YN-BERT's binary loss on another, and the verdicts'."""
    choice, entailment = logits[:, 0], logits[:, 1]
    known = [place for place, holds in enumerate(example.holds) if holds is not None]
    targets = entailment.new_tensor([example.holds[place] for place in known])
    loss = functional.binary_cross_entropy_with_logits(entailment[known], targets, reduction="sum")
    loss = loss / max(len(known), 1)
    if logits.shape[1] > 2:
        chances = functional.pad(logits[:, 2:], (0, 1)).log_softmax(dim=1)
        ruled_out = [[verdict not in some for verdict in Verdict] for some in example.verdicts]
        possible = chances.masked_fill(torch.tensor(ruled_out, device=logits.device), -torch.inf)
        loss = loss - possible.logsumexp(dim=1).mean()
    for contest in example.contests:
        rivals = choice[list(contest.candidates)] * (-1 if example.negated else 1)
        loss = loss - rivals.log_softmax(dim=0)[contest.winner] / len(example.contests)
    return loss

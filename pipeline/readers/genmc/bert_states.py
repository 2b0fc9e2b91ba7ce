"""BERT-MC's adapted and marked layers, giving every token's state instead of scores."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from torch import Tensor

from pipeline.readers.base import Prompt
from pipeline.readers.base_model import tokenizer_json
from pipeline.readers.bert.bert_network import BertMC
from pipeline.readers.bert.encoding import Encoded, Encoder
from pipeline.readers.bert.folder import Architecture
from pipeline.readers.genmc.folder import Design


class BertStates(BertMC):
    def __init__(self, design: Design) -> None:
        architecture = Architecture(
            design.base,
            layers=design.layers,
            rank=design.rank,
            evidence_layers=design.evidence_layers or design.layers,
        )
        super().__init__(architecture)
        self.inputs = Encoder(tokenizer_json(architecture.base_folder()), design.layout)

    def starts(self, depth: int, batch: Sequence[Encoded]) -> list[int]:
        """The stem's states are needed from the last layer too."""
        return [one.evidence_length * (depth >= self.evidence_layers) for one in batch]

    def states(self, batch: Sequence[Encoded]) -> list[Tensor]:
        states = self.embed(batch)
        for depth in range(len(self.layers)):
            states, rows, starts = self.entering(depth, states, batch)
            computed = self.run_layer(depth, states[rows], states, batch, starts)
            states = states.index_put((rows,), computed)
        return list(states.split([len(sequence.tokens) for sequence in batch]))

    def pairs(self, prompts: Sequence[Prompt]) -> list[list[tuple[Tensor, Tensor]]]:
        """For each candidate, the states of the stem and of itself, read after the evidence."""
        sequences = [part for prompt in prompts for part in self.inputs.encode(prompt)]
        pairs = (
            (states[one.evidence_length : one.context_length], states[one.owners == owner])
            for one, states in zip(sequences, self.states(sequences), strict=True)
            for owner in range(1, one.owners[-1] + 1)
        )
        return [list(islice(pairs, len(prompt.candidates))) for prompt in prompts]

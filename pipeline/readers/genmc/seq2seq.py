"""A pretrained Hugging Face encoder-decoder, such as T5 or BART, as the backbone."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

import torch
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from pipeline.readers.base import Prompt
from pipeline.readers.bert.encoding import MAX_POSITIONS
from pipeline.readers.genmc.backbone import Backbone, adapt
from pipeline.readers.genmc.folder import Design
from pipeline.readers.genmc.padding import by_length
from pipeline.readers.genmc.vocabulary import Vocabulary


class Seq2SeqBackbone(Backbone):
    def __init__(self, design: Design) -> None:
        super().__init__()
        model = AutoModelForSeq2SeqLM.from_pretrained(design.base, dtype=torch.float32)
        model.requires_grad_(False).eval()
        self.vocabulary = Vocabulary(AutoTokenizer.from_pretrained(design.base), always_fold=False)
        self.encoder, self.decoder = model.get_encoder(), model.get_decoder()
        self.head = model.get_output_embeddings()
        self.register_buffer("bias", getattr(model, "final_logits_bias", torch.zeros(1)))
        self.width = self.head.in_features
        # Relative positions, as in T5, set no hard limit.
        limit = getattr(self.encoder.config, "max_position_embeddings", None)
        self.positions = limit or MAX_POSITIONS
        self._per_character = self.vocabulary.most_per_character if limit else 1
        start = getattr(model.config, "decoder_start_token_id", None)
        self.lead = [model.config.pad_token_id if start is None else start]
        self.lead += [token for token in self.vocabulary.opening if token not in self.lead]
        self._scale = self._output_scale(model)
        adapt(self.encoder, design.rank)
        adapt(self.decoder, design.rank)

    def evidence_room(self, taken: int) -> int:
        separators = len(self.vocabulary.frame([])) + 2
        return (self.positions - taken - separators) // self._per_character

    def encode(self, sequences: Sequence[list[int]]) -> list[Tensor]:
        return by_length(
            [torch.tensor(sequence, device=self.device) for sequence in sequences],
            lambda ids, mask: self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state,
        )

    def encode_pairs(self, prompts: Sequence[Prompt]) -> list[list[Tensor]]:
        words, sequences, starts = self.vocabulary, [], []
        for prompt in prompts:
            evidence = self.evidence_ids(prompt)
            # T5 has no line break, which is the paper's delimiter.
            context = [*evidence, *words.ids(prompt.stem), words.end]
            sequences += [words.frame(context + words.ids(text)) for text in prompt.candidates]
            starts.append(len(words.opening) + len(evidence))
        encoded = iter(self.encode(sequences))
        return [
            [states[start:] for states in islice(encoded, len(prompt.candidates))]
            for prompt, start in zip(prompts, starts, strict=True)
        ]

    def logits(self, states: Tensor) -> Tensor:
        return self.head(states * self._scale) + self.bias

    def _output_scale(self, model: torch.nn.Module) -> float:
        """Some families scale the decoder's states down first, and no one setting says which."""
        token = torch.tensor([self.lead[:1]])
        output = model(input_ids=token, decoder_input_ids=token, output_hidden_states=True)
        plain = self.head(output.decoder_hidden_states[-1])
        return min(
            (1.0, self.width**-0.5),
            key=lambda scale: float((plain * scale + self.bias - output.logits).norm()),
        )

"""What GenMC needs of an encoder-decoder, and the decoding that every backbone shares."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from torch.nn import functional
from transformers import DynamicCache, EncoderDecoderCache

from pipeline.readers.base import Prompt
from pipeline.readers.bert.folder import LORA_SCALE
from pipeline.readers.genmc.padding import pad
from pipeline.readers.genmc.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Clue:
    tokens: list[int]
    states: Tensor
    """The decoder's last hidden state for each token, the closing one included."""


class Backbone(nn.Module, ABC):
    vocabulary: Vocabulary
    width: int
    positions: int
    decoder: nn.Module
    lead: list[int]
    """The tokens that the decoder is given before it writes."""

    @abstractmethod
    def evidence_room(self, taken: int) -> int:
        """The characters of evidence that are sure to fit beside `taken` tokens of text."""

    @abstractmethod
    def encode(self, sequences: Sequence[list[int]]) -> list[Tensor]: ...

    @abstractmethod
    def encode_pairs(self, prompts: Sequence[Prompt]) -> list[list[Tensor]]:
        """For each candidate, the states of the stem and of itself, read after the evidence."""

    @abstractmethod
    def logits(self, states: Tensor) -> Tensor: ...

    def freeze_decoder(self) -> None:
        self.decoder.requires_grad_(False)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def evidence_ids(self, prompt: Prompt) -> list[int]:
        ids = [token for cited in prompt.evidence for token in self.vocabulary.ids(cited.text)]
        return [*ids, self.vocabulary.end] if ids else []

    @torch.no_grad()
    def generate(self, questions: Sequence[Tensor], limit: int) -> list[Clue]:
        """Greedy and free-running, in training too: forced states would leak the answer."""
        memory, mask = pad(questions)
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        tokens = torch.tensor([self.lead] * len(questions), device=self.device)
        end = self.vocabulary.end
        written: list[list[int]] = [[] for _ in questions]
        writing, steps = list(range(len(questions))), list[Tensor]()
        while writing and len(steps) < limit:
            steps.append(self._decode(tokens, memory, mask, cache)[:, -1])
            tokens = torch.full_like(tokens[:, :1], end)
            tokens[writing, 0] = self.logits(steps[-1][writing]).argmax(dim=1)
            for row in writing:
                written[row] = ended_at_a_repeat([*written[row], int(tokens[row])], end)
            writing = [row for row in writing if written[row][-1] != end]
        rows = zip(written, torch.stack(steps, dim=1), strict=True)
        return [Clue(clue, states[: len(clue)]) for clue, states in rows]

    def forced_logits(self, sources: Sequence[Tensor], prefixes: Sequence[list[int]]) -> Tensor:
        """A row for each prefix's tokens and one for the token after, laid end to end."""
        given = [torch.tensor(self.lead + prefix, device=self.device) for prefix in prefixes]
        tokens, real = pad(given)
        real[:, : len(self.lead) - 1] = False
        return self.logits(self._decode(tokens, *pad(sources))[real])

    def generation_loss(self, questions: Sequence[Tensor], targets: Sequence[list[int]]) -> Tensor:
        """The paper's equation 6, summed over the questions."""
        logits = self.forced_logits(questions, [target[:-1] for target in targets])
        wanted = torch.tensor([token for target in targets for token in target], device=self.device)
        losses = functional.cross_entropy(logits, wanted, reduction="none")
        return torch.stack([part.mean() for part in losses.split(list(map(len, targets)))]).sum()

    def _decode(
        self, tokens: Tensor, memory: Tensor, mask: Tensor, cache: EncoderDecoderCache | None = None
    ) -> Tensor:
        # Transformers renamed this argument within version 5.
        known = inspect.signature(self.decoder.forward).parameters
        return self.decoder(
            input_ids=tokens,
            encoder_hidden_states=memory,
            encoder_attention_mask=mask,
            use_cache=cache is not None,
            **{"cache" if "cache" in known else "past_key_values": cache},
        ).last_hidden_state


def ended_at_a_repeat(tokens: list[int], end: int) -> list[int]:
    """A decoder that says something twice running has no more to say, and would go on looping."""
    for period in range(1, len(tokens) // 2 + 1):
        if tokens[-period:] == tokens[-2 * period : -period]:
            return [*tokens[:-period], end]
    return tokens


def adapt(part: nn.Module, rank: int) -> None:
    """Freeze `part`, and give each of its linear layers a LoRA adapter."""
    linear = [name for name, module in part.named_modules() if isinstance(module, nn.Linear)]
    lora = LoraConfig(r=rank, lora_alpha=rank * LORA_SCALE, target_modules=linear)
    inject_adapter_in_model(lora, part)

"""GenMC and the four models that the paper compares it with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from transformers import AutoConfig
from transformers.utils import logging as transformers_logging

from pipeline.errors import InputError
from pipeline.readers.base import Prompt
from pipeline.readers.base_model import PAPERS_BASE
from pipeline.readers.genmc.backbone import Backbone, Clue
from pipeline.readers.genmc.folder import Design, Trained, Variant
from pipeline.readers.genmc.from_bert import BertBackbone
from pipeline.readers.genmc.matching import DualAttention, Fusion
from pipeline.readers.genmc.seq2seq import Seq2SeqBackbone
from pipeline.records import LETTERS
from pipeline.words import Words, verbatim


@dataclass(frozen=True, slots=True)
class Output:
    """Each list has an entry for each prompt, or none where the variant has no such thing."""

    choice: list[Tensor]
    features: list[Tensor]
    """A row for each candidate, from which the yes/no layer judges it."""
    questions: list[Tensor] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    letters: list[Tensor] = field(default_factory=list)
    """Text2Text-vanilla's log-probability of writing each candidate's letter."""


class GenMC(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design, variant = design, design.variant
        self.backbone = _backbone(design)
        width = self.backbone.width
        if variant in (Variant.ENCODER, Variant.WEAK_CLUE):
            self.backbone.freeze_decoder()
        if variant is Variant.TOKEN_CLUE:
            # Its generator and reader are trained apart, and only the clue's text joins them.
            self.separate_reader = _backbone(design)
            self.separate_reader.freeze_decoder()
        matches = variant in (Variant.GENMC, Variant.WEAK_CLUE)
        if matches:
            self.fusion, self.dual_attention = Fusion(width), DualAttention(width)
        if variant is not Variant.VANILLA:
            self.hidden = nn.Linear(2 * width if matches else width, width)
            self.choice = nn.Linear(width, 1)
        self.entailment = nn.Linear(width, 1)
        # Adapters this small need no dropout, and the clue should be the one met in use.
        self.eval()

    def train(self, mode: bool = True) -> GenMC:
        return super().train(False)

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        words = self.backbone.vocabulary
        if self.design.variant is Variant.VANILLA:
            if len(candidates) > len(LETTERS):
                return -1
            taken = sum(map(len, self._lettered(candidates)))
        else:
            taken = max(len(words.ids(candidate)) for candidate in candidates)
        if self.design.variant is Variant.TOKEN_CLUE:
            taken += self.design.clue_tokens
        return self.backbone.evidence_room(taken + len(words.ids(stem)))

    def write_clues(self, stems: Sequence[str]) -> tuple[list[Tensor], list[Clue]]:
        """The questions' encoder states, which carry a gradient, and their clues, which do not."""
        words = self.backbone.vocabulary
        questions = self.backbone.encode([words.frame(words.ids(stem)) for stem in stems])
        return questions, self.backbone.generate(questions, self.design.clue_tokens)

    def forward(self, prompts: Sequence[Prompt]) -> Output:
        variant = self.design.variant
        if variant is Variant.VANILLA:
            return self._write_letters(prompts)
        if variant is Variant.ENCODER:
            return self._score(list(map(_pooled, self.backbone.encode_pairs(prompts))))
        questions, clues = self.write_clues([prompt.stem for prompt in prompts])
        if variant is Variant.TOKEN_CLUE:
            clued = list(map(self._with_clue, prompts, clues))
            matched = list(map(_pooled, self.separate_reader.encode_pairs(clued)))
        else:
            fused = self.fusion(questions, [clue.states for clue in clues])
            matched = list(map(self.dual_attention, self.backbone.encode_pairs(prompts), fused))
        return replace(self._score(matched), questions=questions, clues=clues)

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

    def _score(self, matched: list[Tensor]) -> Output:
        """The paper's equation 4."""
        counts = list(map(len, matched))
        features = self.hidden(torch.cat(matched)).relu()
        return Output(list(self.choice(features)[:, 0].split(counts)), list(features.split(counts)))

    def _with_clue(self, prompt: Prompt, clue: Clue) -> Prompt:
        words = self.backbone.vocabulary
        text = words.text(clue.tokens)
        # Read again as text, a clue can take more tokens than `room` set aside for it.
        allowed = len(words.ids(prompt.stem)) + self.design.clue_tokens
        while text and len(words.ids(f"{prompt.stem} {text}")) > allowed:
            text = text[:-1]
        return replace(prompt, plan=replace(prompt.plan, stem=f"{prompt.stem} {text}".rstrip()))

    def _lettered(self, candidates: Sequence[str]) -> list[list[int]]:
        ids = self.backbone.vocabulary.ids
        return [ids(f"({LETTERS[at]})") + ids(text) for at, text in enumerate(candidates)]

    def _write_letters(self, prompts: Sequence[Prompt]) -> Output:
        words, sequences, spans = self.backbone.vocabulary, [], []
        for prompt in prompts:
            context = self.backbone.evidence_ids(prompt) + words.ids(prompt.stem)
            options = self._lettered(prompt.candidates)
            sequences.append(words.frame(context + [token for ids in options for token in ids]))
            spans.append([len(words.opening + context), *map(len, options), len(words.closing)])
        encoded = self.backbone.encode(sequences)
        written = self.backbone.forced_logits(encoded, [[] for _ in prompts]).log_softmax(dim=1)
        letters = [
            row[[words.ids(letter)[-1] for letter in LETTERS[: len(prompt.candidates)]]]
            for prompt, row in zip(prompts, written, strict=True)
        ]
        # It writes the key, and a negated question's key is the candidate that does not hold.
        choice = [-row if p.plan.negated else row for p, row in zip(prompts, letters, strict=True)]
        features = [_pooled(s.split(span)[1:-1]) for s, span in zip(encoded, spans, strict=True)]
        return Output(choice, features, letters=letters)


def _pooled(pairs: Sequence[Tensor]) -> Tensor:
    return torch.stack([states.amax(dim=0) for states in pairs])


def _backbone(design: Design) -> Backbone:
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    if design.base == PAPERS_BASE:  # known, so the hub need not be asked
        return BertBackbone(design)
    try:
        config = AutoConfig.from_pretrained(design.base)
        if config.is_encoder_decoder:
            return Seq2SeqBackbone(design)
        if config.model_type == "bert":
            return BertBackbone(design)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            Words(
                f"Cannot load the backbone {design.base} ({cause}).",
                f"無法載入基礎模型 {design.base}（{cause}）。",
            ),
            remedy=Words(
                "Check its name or folder, and the connection to huggingface.co.",
                "請檢查名稱或資料夾，以及與 huggingface.co 的連線。",
            ),
        ) from error
    raise InputError(
        Words(
            f"{design.base} is neither an encoder-decoder nor a BERT.",
            f"{design.base} 不是編碼器—解碼器模型，也不是 BERT。",
        ),
        remedy=Words(
            "Name one such as google-t5/t5-small, or name none.",
            "請指定如 google-t5/t5-small 的模型，或不要指定。",
            ("model",),
        ),
    )

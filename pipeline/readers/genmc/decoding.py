"""GenMC with a decoder, as in the paper, and the four models that it is compared with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import torch
from torch import Tensor, nn

from pipeline.planning.plan import Plan
from pipeline.readers.base import Prompt
from pipeline.readers.genmc.backbone import Backbone, Clue
from pipeline.readers.genmc.bases import is_bert, loading
from pipeline.readers.genmc.folder import Design, Variant
from pipeline.readers.genmc.from_bert import BertBackbone
from pipeline.readers.genmc.matching import DualAttention, Fusion
from pipeline.readers.genmc.network import GenMC, Output
from pipeline.readers.genmc.scripts import in_script_of
from pipeline.readers.genmc.seq2seq import Seq2SeqBackbone
from pipeline.records import LETTERS, Evidence

# Enough for every question between its search and its reading.
_CLUES_IN_HAND = 256


class DecodingGenMC(GenMC):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design, variant = design, design.variant
        self.backbone = _backbone(design)
        self.vocabulary, width = self.backbone.vocabulary, self.backbone.width
        if variant in (Variant.ENCODER, Variant.WEAK_CLUE):
            self.backbone.freeze_decoder()
        if variant is Variant.TOKEN_CLUE:
            # Its generator and reader are trained apart, and only the clue's text joins them.
            self.separate_reader = _backbone(design)
            self.separate_reader.freeze_decoder()
        if variant.matches:
            self.fusion, self.dual_attention = Fusion(width, 4 * width), DualAttention(width)
        if variant is not Variant.VANILLA:
            self.hidden = nn.Linear(2 * width if variant.matches else width, width)
            self.choice = nn.Linear(width, 1)
        self.entailment = nn.Linear(width, 1)
        self._written = lru_cache(_CLUES_IN_HAND)(lambda stem: self.write_clues([stem]))
        self.eval()

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        words = self.vocabulary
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
        words = self.vocabulary
        questions = self.backbone.encode([words.frame(words.ids(stem)) for stem in stems])
        return questions, self.backbone.generate(questions, self.design.clue_tokens)

    def clue(self, plan: Plan, look_up: Callable[[], Sequence[Evidence]]) -> str:
        _, [clue] = self._written(plan.stem)
        return in_script_of(plan, self.vocabulary.text(clue.tokens))

    def forward(self, prompts: Sequence[Prompt]) -> Output:
        variant = self.design.variant
        if variant is Variant.VANILLA:
            return self._write_letters(prompts)
        if variant is Variant.ENCODER:
            return self._score(list(map(_pooled, self.backbone.encode_pairs(prompts))))
        questions, clues = self._clues_for([prompt.stem for prompt in prompts])
        if variant is Variant.TOKEN_CLUE:
            clued = list(map(self._with_clue, prompts, clues))
            matched = list(map(_pooled, self.separate_reader.encode_pairs(clued)))
        else:
            fused = self.fusion(questions, [clue.states for clue in clues])
            matched = list(map(self.dual_attention, self.backbone.encode_pairs(prompts), fused))
        return replace(self._score(matched), questions=questions, clues=clues)

    def _clues_for(self, stems: Sequence[str]) -> tuple[list[Tensor], list[Clue]]:
        """In answering, the clue that was decoded for the search is not decoded again."""
        if not torch.is_inference_mode_enabled():
            return self.write_clues(stems)
        written = list(map(self._written, stems))
        return [question for [question], _ in written], [clue for _, [clue] in written]

    def _score(self, matched: list[Tensor]) -> Output:
        """The paper's equation 4."""
        counts = list(map(len, matched))
        features = self.hidden(torch.cat(matched)).relu()
        return Output(list(self.choice(features)[:, 0].split(counts)), list(features.split(counts)))

    def _with_clue(self, prompt: Prompt, clue: Clue) -> Prompt:
        words = self.vocabulary
        text = words.text(clue.tokens)
        # Read again as text, a clue can take more tokens than `room` set aside for it.
        allowed = len(words.ids(prompt.stem)) + self.design.clue_tokens
        while text and len(words.ids(f"{prompt.stem} {text}")) > allowed:
            text = text[:-1]
        return replace(prompt, plan=replace(prompt.plan, stem=f"{prompt.stem} {text}".rstrip()))

    def _lettered(self, candidates: Sequence[str]) -> list[list[int]]:
        ids = self.vocabulary.ids
        return [ids(f"({LETTERS[at]})") + ids(text) for at, text in enumerate(candidates)]

    def _write_letters(self, prompts: Sequence[Prompt]) -> Output:
        words, sequences, spans = self.vocabulary, [], []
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
    with loading(design.base):
        return BertBackbone(design) if is_bert(design.base) else Seq2SeqBackbone(design)

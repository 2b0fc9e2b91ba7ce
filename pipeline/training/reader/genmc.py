"""The two kinds of GenMC, as things that the training loop can train."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn

from pipeline.errors import InputError
from pipeline.readers.genmc.answers import Answers
from pipeline.readers.genmc.choosing import ChoosingGenMC
from pipeline.readers.genmc.decoding import DecodingGenMC
from pipeline.readers.genmc.folder import Design, Variant, save_trained
from pipeline.readers.genmc.network import GenMC, Output
from pipeline.readers.genmc.terms import likeness
from pipeline.records import Item
from pipeline.training.reader.bert import MARK_RATE_FACTOR, reading_loss
from pipeline.training.reader.examples import Example
from pipeline.training.reader.pairs import TermSampler, WithTerms, answer_text, pair_of
from pipeline.training.reader.sampling import Sampler
from pipeline.words import Words, verbatim

# A term less like the answer than this shares only a character or a common word with it.
_NEARLY_THE_ANSWER = 0.5


class GenMCTrainee(nn.Module, ABC):
    def __init__(self, network: GenMC, generator_weight: float) -> None:
        super().__init__()
        self.network = network
        weak = network.design.variant is Variant.WEAK_CLUE
        self._generator_weight = 0.0 if weak else generator_weight

    def check_language(self, items: Sequence[Item]) -> None:
        texts = (text for item in items for text in (item.question.stem, *item.question.options))
        if not self.network.vocabulary.represents(texts):
            raise InputError(
                Words(
                    "Its tokenizer cannot represent the language of these questions.",
                    "它的斷詞器無法表示這些題目的語言。",
                ),
                verbatim(self.network.design.base),
                Words(
                    "Name another model, or none for Chinese.",
                    "請改用其他模型；中文題目不必指定。",
                    ("model",),
                ),
            )

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self.network.room(stem, candidates)

    def parameter_groups(self, rate: float) -> list[dict[str, object]]:
        weights = self.network.trained_weights()
        marks = [weights.pop(name) for name in list(weights) if name.endswith("marks.weight")]
        return [
            {"params": list(weights.values()), "lr": rate},
            {"params": marks, "lr": rate * MARK_RATE_FACTOR},
        ]

    def forward(self, examples: Sequence[Example]) -> tuple[Tensor, list[Tensor]]:
        losses, logits = self._losses(examples)
        # A run in several processes needs a gradient for every weight, even from a batch that has
        # nothing to generate.
        losses += [0 * weight.sum() for weight in self.network.trained_weights().values()]
        return torch.stack(losses).sum(), logits

    def save(self, folder: Path, training: dict[str, object]) -> None:
        network, training = self.network, training | {"generator_weight": self._generator_weight}
        save_trained(folder, network.design, network.trained_weights(), training, self._pairs())

    def _pairs(self) -> Sequence[tuple[str, str]]:
        return ()

    @abstractmethod
    def _losses(self, examples: Sequence[Example]) -> tuple[list[Tensor], list[Tensor]]: ...

    def _reading(
        self, examples: Sequence[Example], output: Output
    ) -> tuple[list[Tensor], list[Tensor]]:
        logits = []
        for example, choice, features in zip(examples, output.choice, output.features, strict=True):
            # Where the paper's loss applies, the yes/no layer learns without altering the rest.
            entailment = self.network.entailment(
                features.detach() if example.contests else features
            )
            logits.append(torch.stack([choice, entailment[:, 0]], dim=1))
        return list(map(reading_loss, examples, logits)), logits


class DecodingTrainee(GenMCTrainee):
    network: DecodingGenMC

    def __init__(self, design: Design, generator_weight: float = 1.0) -> None:
        super().__init__(DecodingGenMC(design), generator_weight)

    def _losses(self, examples: Sequence[Example]) -> tuple[list[Tensor], list[Tensor]]:
        output = self.network([example.prompt for example in examples])
        losses, logits = self._reading(examples, output)
        for example, letters in zip(examples, output.letters, strict=False):
            if example.contests:
                # Added to the softmax over the letters, this gives the loss of writing the key's.
                losses.append(-letters[list(example.contests[0].candidates)].logsumexp(dim=0))
        answers = {
            at: text
            for at, one in enumerate(examples)
            if one.contests and (text := answer_text(one.prompt.plan, one.contests[0].winner))
        }
        if answers and output.clues and self._generator_weight and torch.is_grad_enabled():
            words, longest = self.network.vocabulary, self.network.design.clue_tokens
            targets = [[*words.ids(text), words.end][:longest] for text in answers.values()]
            questions = [output.questions[at] for at in answers]
            loss = self.network.backbone.generation_loss(questions, targets)
            losses.append(self._generator_weight * loss)
        return losses, logits


class ChoosingTrainee(GenMCTrainee):
    """Its examples come from the sampler that `offering_terms` makes."""

    network: ChoosingGenMC

    def __init__(
        self, design: Design, generator_weight: float = 1.0, *, generator_only: bool = False
    ) -> None:
        super().__init__(ChoosingGenMC(design), generator_weight)
        self._generator_only = generator_only

    def remember(self, items: Iterable[Item]) -> None:
        longest = self.network.design.clue_tokens
        pairs = (pair for pair in map(pair_of, items) if pair and len(pair[1]) <= longest)
        self.network.answers = Answers([*self._pairs(), *pairs])

    def offering_terms(self, sampler: Sampler) -> TermSampler:
        return TermSampler(
            **{field.name: getattr(sampler, field.name) for field in fields(sampler)},
            terms_for=partial(self.network.terms_for, training=True),
            generator_only=self._generator_only,
        )

    def _pairs(self) -> Sequence[tuple[str, str]]:
        return self.network.answers.pairs

    def _losses(self, examples: Sequence[Example]) -> tuple[list[Tensor], list[Tensor]]:
        """The reader gets the generator's own choice: the key is never put among the terms."""
        offered = {
            at: one
            for at, one in enumerate(cast("Sequence[WithTerms]", examples))
            if one.terms and (not self._generator_only or any(_worths(one)))
        }
        offers = [(one.prompt.plan, one.terms) for one in offered.values()]
        weighed = self.network.weigh(offers) if offers else []
        generating, prompts = [], [example.prompt for example in examples]
        for (at, one), chances in zip(offered.items(), weighed, strict=True):
            if any(worths := _worths(one)):
                reached = (chances + chances.new_tensor(worths).log()).logsumexp(dim=0)
                generating.append(-self._generator_weight * reached)
            clue = one.terms[int(chances.argmax())].text
            prompts[at] = replace(one.prompt, plan=replace(one.prompt.plan, clue=clue))
        if self._generator_only:
            return generating, []
        losses, logits = self._reading(examples, self.network(prompts))
        return [*losses, *generating], logits


def _worths(example: WithTerms) -> list[float]:
    """Squared, so that the answer itself is worth much more than a part of it."""
    alike = (likeness(term.text, example.answer) for term in example.terms)
    return [one**2 * (one >= _NEARLY_THE_ANSWER) for one in alike]

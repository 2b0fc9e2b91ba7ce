"""GenMC as something that the training loop can train."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from pipeline.errors import InputError
from pipeline.planning.catch_all import Role
from pipeline.readers.genmc.folder import Design, Variant, save_trained
from pipeline.readers.genmc.network import GenMC, Output
from pipeline.records import Item
from pipeline.training.reader.bert import MARK_RATE_FACTOR, reading_loss
from pipeline.training.reader.examples import Example
from pipeline.words import Words, verbatim


class GenMCTrainee(nn.Module):
    def __init__(self, design: Design, generator_weight: float = 1.0) -> None:
        super().__init__()
        self.network, self._generator_weight = GenMC(design), generator_weight

    def check_language(self, items: Sequence[Item]) -> None:
        texts = (text for item in items for text in (item.question.stem, *item.question.options))
        if not self.network.backbone.vocabulary.represents(texts):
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
        output = self.network([example.prompt for example in examples])
        logits, losses = [], []
        for at, example in enumerate(examples):
            # Where the paper's loss applies, the yes/no layer learns without altering the rest.
            features = output.features[at].detach() if example.contests else output.features[at]
            entailment = self.network.entailment(features)[:, 0]
            logits.append(torch.stack([output.choice[at], entailment], dim=1))
            losses.append(reading_loss(example, logits[-1]))
            if output.letters and example.contests:
                # Added to the softmax over the letters, this gives the loss of writing the key's.
                rivals = list(example.contests[0].candidates)
                losses.append(-output.letters[at][rivals].logsumexp(dim=0))
        if torch.is_grad_enabled():
            losses += self._generator_losses(examples, output)
            # A run in several processes needs a gradient for every weight, even from a batch
            # that has nothing to generate.
            losses += [0 * weight.sum() for weight in self.network.trained_weights().values()]
        return torch.stack(losses).sum(), logits

    def save(self, folder: Path, training: dict[str, object]) -> None:
        training = training | {"generator_weight": self._generator_weight}
        save_trained(folder, self.network.design, self.network.trained_weights(), training)

    def _generator_losses(self, examples: Sequence[Example], output: Output) -> list[Tensor]:
        design, backbone = self.network.design, self.network.backbone
        answers = {at: text for at, one in enumerate(examples) if (text := _answer_text(one))}
        if design.variant not in (Variant.GENMC, Variant.TOKEN_CLUE) or not answers:
            return []
        words = backbone.vocabulary
        targets = [[*words.ids(text), words.end][: design.clue_tokens] for text in answers.values()]
        loss = backbone.generation_loss([output.questions[at] for at in answers], targets)
        return [self._generator_weight * loss]


def _answer_text(example: Example) -> str:
    """A negated question's key is false, and "all of the above" is empty: neither is a clue."""
    if example.negated or not example.contests:
        return ""
    plan, winner = example.prompt.plan, example.contests[0].winner
    return plan.candidates[winner] if plan.roles[winner] is Role.ORDINARY else ""

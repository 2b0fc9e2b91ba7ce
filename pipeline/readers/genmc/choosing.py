"""GenMC on a BERT, which cannot write: its generator chooses the clue among real terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoTokenizer

from pipeline.planning.plan import Plan
from pipeline.readers.base import Prompt
from pipeline.readers.base_model import base_folder
from pipeline.readers.genmc.answers import Answers
from pipeline.readers.genmc.bases import loading
from pipeline.readers.genmc.bert_states import BertStates
from pipeline.readers.genmc.folder import Design, Trained
from pipeline.readers.genmc.matching import DualAttention, Fusion
from pipeline.readers.genmc.network import GenMC, Output
from pipeline.readers.genmc.scripts import in_script_of
from pipeline.readers.genmc.terms import Term, asked, likeness, propose, sentences_of
from pipeline.readers.genmc.vocabulary import Vocabulary
from pipeline.records import Evidence
from pipeline.text.folding import fold

# Every weight moves at about one pace, so a lone feature needs this to keep up with whole states.
_LONE_FEATURE = 32
# Of the network's own score for a term, and of the term's two priors.
_FIRST_WEIGHTS = (0.5, 1.0, 1.0)


class ChoosingGenMC(GenMC):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design, self.answers = design, Answers()
        with loading(design.base):
            self.encoder = BertStates(design)
            tokenizer = AutoTokenizer.from_pretrained(base_folder(design.base))
        self.vocabulary = Vocabulary(tokenizer, always_fold=True)
        self.weighing = nn.Parameter(torch.tensor(_FIRST_WEIGHTS) / _LONE_FEATURE)
        width = self.encoder.bert.config.hidden_size
        self.fusion, self.dual_attention = Fusion(width, 2 * width), DualAttention(width)
        self.hidden = nn.Linear(2 * width, width)
        # They take the option's mean state, the matching, and the option's likeness to the clue.
        self.choice, self.entailment = nn.Linear(2 * width + 1, 1), nn.Linear(2 * width + 1, 1)
        self.eval()

    @torch.no_grad()
    def start_from(self, adapter: Path) -> None:
        """Score exactly as this BERT-MC does, until training gives the clue a say."""
        self.encoder.load_adapter(adapter)
        head = self.encoder.head
        for row, layer in enumerate((self.choice, self.entailment)):
            layer.weight.zero_()[0, : head.in_features] = head.weight[row]
            layer.bias[0] = head.bias[row]

    def load(self, trained: Trained) -> None:
        super().load(trained)
        self.answers = Answers(trained.pairs())

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self.encoder.inputs.room(stem, [*candidates, "一" * self.design.clue_tokens])

    def terms_for(
        self, plan: Plan, found: Sequence[Evidence], *, training: bool = False
    ) -> tuple[Term, ...]:
        stem = asked(plan)
        if not stem or self.room(stem, ()) < 0:
            return ()
        votes = self.answers.votes(stem, others_only=training)
        return propose(stem, found, votes, self.design.clue_tokens)

    def weigh(self, offers: Sequence[tuple[Plan, Sequence[Term]]]) -> list[Tensor]:
        """Each term's log-probability. Without the spans' sentences, memory would outvote them."""
        prompts = []
        for plan, terms in offers:
            stem, texts = asked(plan), tuple(term.text for term in terms)
            evidence = sentences_of(terms, self.room(stem, texts))
            prompts.append(Prompt(replace(plan, stem=stem, candidates=texts), evidence))
        weighed = []
        for (_, terms), pairs in zip(offers, self.encoder.pairs(prompts), strict=True):
            scores = self.encoder.head(_mean_states(pairs))[:, :1]
            signs = torch.cat([scores, scores.new_tensor([term.priors for term in terms])], dim=1)
            weighed.append((signs @ self.weighing * _LONE_FEATURE).log_softmax(dim=0))
        return weighed

    def clue(self, plan: Plan, look_up: Callable[[], Sequence[Evidence]]) -> str:
        if not (terms := self.terms_for(plan, look_up())):
            return ""
        [chances] = self.weigh([(plan, terms)])
        best = terms[int(chances.argmax())]
        return in_script_of(plan, best.text, best.source)

    def forward(self, prompts: Sequence[Prompt]) -> Output:
        """The plan's clue is encoded as one more candidate, which costs only its own tokens."""
        clues = [fold(prompt.plan.clue)[: self.design.clue_tokens] for prompt in prompts]
        encoded = self.encoder.pairs(
            [
                replace(prompt, plan=replace(prompt.plan, candidates=(*prompt.candidates, clue)))
                for prompt, clue in zip(prompts, clues, strict=True)
            ]
        )
        questions, clue_states = zip(*(pairs.pop() for pairs in encoded), strict=True)
        fused = self.fusion(questions, [states.detach() for states in clue_states])
        features = []
        for prompt, clue, pairs, clued in zip(prompts, clues, encoded, fused, strict=True):
            matched = self.hidden(self.dual_attention(list(map(torch.cat, pairs)), clued)).relu()
            alike = matched.new_tensor([[likeness(clue, text)] for text in prompt.candidates])
            features.append(torch.cat([_mean_states(pairs), matched, alike * _LONE_FEATURE], dim=1))
        return Output([self.choice(rows)[:, 0] for rows in features], features)


def _mean_states(pairs: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
    return torch.stack([own.mean(dim=0) for _, own in pairs])

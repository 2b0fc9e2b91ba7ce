"""The training loop: seeded, resumable, and spread over processes by Accelerate."""

from __future__ import annotations

import hashlib
import logging
import math
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

import torch
from accelerate import Accelerator
from torch import Tensor
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from pipeline.readers.bert.network import best_device
from pipeline.readers.manifest import CHECKPOINT
from pipeline.records import Item
from pipeline.training.reader.checkpoint import Checkpoint, Progress
from pipeline.training.reader.examples import Example
from pipeline.training.reader.sampling import Exercise, Sampler
from pipeline.words import Words

_WARM_UP_SHARE = 0.05
_log = logging.getLogger(__name__)


class Trainee(Protocol):
    """A torch module that the loop can train."""

    def __call__(self, examples: Sequence[Example]) -> tuple[Tensor, list[Tensor]]:
        """The summed loss, and for each example a row of logits for each candidate."""

    def room(self, stem: str, candidates: Sequence[str]) -> int: ...

    def parameter_groups(self, rate: float) -> list[dict[str, Any]]: ...

    def save(self, folder: Path, training: dict[str, object]) -> None: ...


@dataclass(frozen=True, slots=True)
class Recipe:
    epochs: float
    learning_rate: float
    batch_size: int
    """Questions in a step, over all processes together."""
    seed: int
    context: str = ""
    """All else that shapes the run, so that a checkpoint is never resumed under other settings."""
    checkpoint_steps: int = 25


def start_accelerator(*, cpu_only: bool) -> Accelerator:
    # Unless told that there is no GPU, Accelerate does not join CPU processes into one run.
    return Accelerator(cpu=cpu_only or best_device().type == "cpu")


class Run:
    def __init__(
        self, accelerator: Accelerator, trainee: Trainee, sampler: Sampler, recipe: Recipe
    ) -> None:
        self._accelerator, self._trainee = accelerator, trainee
        self._sampler, self._recipe = sampler, recipe
        self._module = accelerator.prepare(trainee)
        groups = trainee.parameter_groups(recipe.learning_rate)
        self._weights = [weight for group in groups for weight in group["params"]]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01)

    def train(self, items: Sequence[Exercise], dev: Sequence[Item], folder: Path) -> Progress:
        """Leave in `folder` the epoch that did best on `dev`, or the last one."""
        per_epoch = math.ceil(len(items) / self._recipe.batch_size)
        steps = math.ceil(per_epoch * self._recipe.epochs)
        schedule = get_linear_schedule_with_warmup(
            self._optimizer, int(steps * _WARM_UP_SHARE), steps
        )
        identity = hashlib.sha256(repr((self._recipe, items, dev)).encode()).hexdigest()
        checkpoint = Checkpoint(
            folder / CHECKPOINT, identity, self._weights, [self._optimizer, schedule]
        )
        progress = checkpoint.restore()
        leader = self._accelerator.is_main_process
        self._accelerator.wait_for_everyone()
        if leader:  # It is what tells a stopped run's folder from a finished reader's.
            checkpoint.save(progress)
        started = time.monotonic() - progress.seconds
        with tqdm(total=steps, initial=progress.step, disable=not leader, mininterval=5) as bar:
            for examples in self._batches(items, range(progress.step, steps), per_epoch):
                torch.manual_seed(self._recipe.seed + progress.step)
                loss = self._learn(examples)
                schedule.step()
                progress.step += 1
                progress.seconds = time.monotonic() - started
                bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
                bar.update()
                ends_epoch = progress.step % per_epoch == 0 or progress.step == steps
                if ends_epoch:
                    epoch = math.ceil(progress.step / per_epoch)
                    self._end_epoch(epoch, len(items), dev, folder, progress)
                if leader and (ends_epoch or progress.step % self._recipe.checkpoint_steps == 0):
                    checkpoint.save(progress)
        self._accelerator.wait_for_everyone()
        if leader:
            checkpoint.file.unlink()
        return progress

    def _batches(
        self, items: Sequence[Exercise], steps: range, per_epoch: int
    ) -> Iterator[list[Example]]:
        """Every draw is seeded by its place in the run, so a resumed run meets the same batches."""
        seed, size = self._recipe.seed, self._recipe.batch_size
        for epoch in range(steps.start // per_epoch, math.ceil(steps.stop / per_epoch)):
            order = random.Random(f"{seed} {epoch}").sample(items, len(items))
            first = epoch * per_epoch
            for step in range(max(steps.start - first, 0), min(steps.stop - first, per_epoch)):
                chance = random.Random(f"{seed} {epoch} {step}")
                batch = order[step * size : (step + 1) * size]
                yield [one for item in batch for one in self._sampler.for_training(item, chance)]

    def _learn(self, examples: list[Example]) -> float:
        self._module.train()
        processes = self._accelerator.num_processes
        share = _deal(examples, processes)[self._accelerator.process_index]
        # A process with no share must still join the others' exchange of gradients.
        loss, _ = self._module(share or examples[:1])
        self._accelerator.backward(loss * bool(share) * processes / len(examples))
        self._accelerator.clip_grad_norm_(self._weights, 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return float(loss.detach()) / max(len(share), 1)

    def _end_epoch(
        self, epoch: int, questions: int, dev: Sequence[Item], folder: Path, progress: Progress
    ) -> None:
        accuracies = progress.dev_accuracies
        if dev:
            accuracies.append(self._accuracy(dev))
            shown = f"{accuracies[-1]:.3f}"
            _log.info(
                Words(
                    f"\nEpoch {epoch}: dev accuracy {shown}", f"\n第 {epoch} 輪：驗證答對率 {shown}"
                )
            )
        if not dev or accuracies[-1] == max(accuracies):
            progress.kept_epoch = epoch
            if self._accelerator.is_main_process:
                recipe = {k: v for k, v in asdict(self._recipe).items() if k != "context"}
                self._trainee.save(folder, {"questions": questions, **recipe, **asdict(progress)})

    def _accuracy(self, dev: Sequence[Item]) -> float:
        self._module.eval()
        share = dev[self._accelerator.process_index :: self._accelerator.num_processes]
        size, right = self._recipe.batch_size, 0
        with torch.no_grad():
            for start in range(0, len(share), size):
                examples = [self._sampler.for_dev(item) for item in share[start : start + size]]
                right += sum(map(_is_right, examples, self._trainee(examples)[1]))
        total = torch.tensor(right, device=self._accelerator.device)
        return int(self._accelerator.reduce(total, "sum")) / len(dev)


def _deal(examples: list[Example], processes: int) -> list[list[Example]]:
    """Shares of about equal length, so that no process waits for another."""

    def length(example: Example) -> int:
        prompt = example.prompt
        texts = (prompt.stem, *prompt.candidates, *(cited.text for cited in prompt.evidence))
        return sum(map(len, texts))

    shares: list[list[Example]] = [[] for _ in range(processes)]
    for example in sorted(examples, key=length, reverse=True):
        min(shares, key=lambda share: sum(map(length, share))).append(example)
    return shares


def _is_right(example: Example, logits: Tensor) -> bool:
    choice, entailment = logits[:, 0], logits[:, 1]
    if not example.contests:
        judged = zip(example.holds, entailment.tolist(), strict=True)
        return all(holds is None or holds == (logit > 0) for holds, logit in judged)
    contest = example.contests[-1]
    rivals = choice[list(contest.candidates)]
    return int(rivals.argmin() if example.negated else rivals.argmax()) == contest.winner

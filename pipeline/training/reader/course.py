"""A whole training run: what it learns from, and the loop."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.answering.model import Model
from pipeline.errors import InputError
from pipeline.index.opened import Index
from pipeline.records import Item
from pipeline.text.folding import fold
from pipeline.training.reader.groups import read_groups
from pipeline.training.reader.output import copy_tables
from pipeline.training.reader.pairs import TermSampler
from pipeline.training.reader.request import Request
from pipeline.training.reader.sampling import Exercise, Sampler, sampler_for
from pipeline.words import Words

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Trained:
    exercises: int
    seconds: float
    kept_epoch: int
    dev_accuracy: float | None


def train(
    request: Request,
    items: Sequence[Item],
    dev: Sequence[Item],
    index: Index | None,
    lexical: Model,
) -> Trained | None:
    """`lexical` finds the evidence. Of several processes, only the first has a result."""
    groups = [group for file in request.groups for group in read_groups(file)]

    import torch

    from pipeline.readers.torch_int8 import quantise_frozen_layers
    from pipeline.training.reader.genmc import ChoosingTrainee
    from pipeline.training.reader.loop import Recipe, Run, start_accelerator
    from pipeline.training.reader.trainees import trainee_for

    accelerator = start_accelerator(cpu_only=request.int8)
    torch.manual_seed(request.seed)
    items = _apart_from(dev, items)
    trainee = trainee_for(request, items)
    if request.int8:
        quantise_frozen_layers(trainee)
    sampler = sampler_for(trainee.room, request.evidence_tokens, index, lexical)
    if isinstance(trainee, ChoosingTrainee):
        sampler = trainee.offering_terms(sampler)
    if request.skip_long:
        items = _short(items, request.evidence_tokens)
    fitting = list(filter(sampler.can_learn_from, groups))
    _report(len(groups) - len(fitting), Words("are contrast groups too long to read", "對照組太長"))
    exercises: list[Exercise] = [*_usable(items, sampler), *fitting]
    recipe = Recipe(
        request.epochs,
        request.learning_rate,
        request.batch_size,
        request.seed,
        context=repr((request, index and index.fingerprint)),
    )
    run = Run(accelerator, trainee, sampler, recipe)
    progress = run.train(exercises, _usable(dev, sampler) if dev else [], request.output)
    if not accelerator.is_main_process:
        return None
    copy_tables(lexical, request.output)
    best = max(progress.dev_accuracies, default=None)
    return Trained(len(exercises), progress.seconds, progress.kept_epoch, best)


def _apart_from(dev: Sequence[Item], items: Sequence[Item]) -> list[Item]:
    def wording(item: Item) -> tuple[str, frozenset[str]]:
        question = item.question
        return fold(question.passage + question.stem), frozenset(map(fold, question.options))

    held_out = set(map(wording, dev))
    kept = [item for item in items if wording(item) not in held_out]
    _report(len(items) - len(kept), Words("are also dev questions", "也是驗證用的題目"))
    return kept


def _short(items: Sequence[Item], budget: int) -> list[Item]:
    kept = [item for item in items if sum(map(len, item.evidence or ())) <= budget]
    _report(len(items) - len(kept), Words("have long evidence", "依據太長"))
    return kept


def _usable(items: Sequence[Item], sampler: Sampler) -> list[Item]:
    if not (kept := list(filter(sampler.can_learn_from, items))):
        raise InputError(
            Words(
                "No question is left to use: each needs a key, must fit the reader, and must not "
                "be in both the training and the dev file.",
                "沒有可用的題目：每一題都要有答案、不超過模型能讀的長度，且不能同時用於訓練與驗證。",
            )
        )
    why = Words(
        "lack a single key, are fill-in questions or are too long", "沒有唯一的答案、是填充題或太長"
    )
    if isinstance(sampler, TermSampler) and sampler.generator_only:
        why = Words("have no answer that a clue could give", "沒有可作為線索的答案")
    _report(len(items) - len(kept), why)
    return kept


def _report(count: int, why: Words) -> None:
    if count:
        _log.warning(
            Words(f"Left out {count} questions that {why}.", f"略過 {count} 題：{why.chinese}。")
        )

"""What a user would write from the paper: BertForMultipleChoice in fp32, a sequence an option."""

from __future__ import annotations

import time
import timeit
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoTokenizer, BertForMultipleChoice, logging

from pipeline.readers.base import Prompt
from pipeline.readers.base_model import PAPERS_BASE, base_folder
from pipeline.readers.bert.folder import SHIPPED, open_model
from pipeline.readers.torch_int8 import quantise_frozen_layers
from pipeline.records import Source
from pipeline.training.reader.bert import BertTrainee
from pipeline.training.reader.examples import label


def scoring_rate(prompts: Sequence[Prompt]) -> float:
    """Questions a second. Each is padded only to its own longest option, which is the fastest."""
    model, inputs = _model().eval(), _inputs(prompts)
    with torch.inference_mode():
        model(**inputs[0])
        started = time.perf_counter()
        for question in inputs:
            model(**question)
    return len(inputs) / (time.perf_counter() - started)


def report_training(prompts: Sequence[Prompt]) -> None:
    """A forward and a backward pass over the same questions, each in one process."""
    model, inputs = _model().train(), _inputs(prompts)

    def baseline_step() -> None:
        for question in inputs:
            model(**question, labels=torch.tensor([0])).loss.backward()

    tokens = sum(int(question["attention_mask"].sum()) for question in inputs)
    _report("baseline", timeit.timeit(baseline_step, number=1), tokens, len(prompts))

    shipped = open_model(SHIPPED)
    trainee = BertTrainee(shipped.architecture, shipped)
    quantise_frozen_layers(trainee)
    examples = [label(prompt, prompt.plan.letters[0]) for prompt in prompts]
    seconds = min(timeit.repeat(lambda: trainee(examples)[0].backward(), number=1, repeat=2))
    tokens = sum(len(part.tokens) for p in prompts for part in trainee.encoder.encode(p))
    _report("product with --int8", seconds, tokens, len(prompts))


def _report(name: str, seconds: float, tokens: int, questions: int) -> None:
    print(
        f"training, {name}: {tokens / seconds:.0f} tokens/s, {questions / seconds:.2f} questions/s"
    )


def _model() -> Any:
    # Its head is untrained, which makes no difference to its speed.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return BertForMultipleChoice.from_pretrained(base_folder(PAPERS_BASE))


def _inputs(prompts: Sequence[Prompt]) -> list[dict[str, torch.Tensor]]:
    tokenizer = AutoTokenizer.from_pretrained(base_folder(PAPERS_BASE))
    inputs = []
    for prompt in prompts:
        sides = [
            "".join(
                c.text for c in prompt.evidence if (c.passage.source is Source.WIKIPEDIA) == wiki
            )
            for wiki in (False, True)
        ]
        options = [prompt.candidates[place] for place in prompt.plan.recast]
        encoded = tokenizer(
            ["[SEP]".join(filter(None, sides))] * len(options),
            [f"{prompt.stem}[SEP]{option}" for option in options],
            truncation="longest_first",
            max_length=300,
            padding=True,
            return_tensors="pt",
        )
        inputs.append({name: rows[None] for name, rows in encoded.items()})
    return inputs

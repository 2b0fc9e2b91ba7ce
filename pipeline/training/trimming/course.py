"""A whole trimming: what a user can choose, and the inputs that the reader is measured on."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline.answering.model import Model
from pipeline.errors import InputError
from pipeline.evidence.excerpts import DEFAULT_BUDGET
from pipeline.index.opened import Index
from pipeline.readers.bert.encoding import Encoded
from pipeline.readers.bert.families import encoder_of, tokenizer_of
from pipeline.readers.bert.folder import Family, open_model
from pipeline.records import Item
from pipeline.training.reader.groups import read_groups
from pipeline.training.reader.output import check_output, copy_tables
from pipeline.training.reader.sampling import Exercise, sampler_for
from pipeline.words import Words, verbatim


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    whole: Path
    output: Path
    groups: Sequence[Path] = ()
    share: float = 0.58
    tokens: int = 100_000


def trim(
    request: Request, exams: Sequence[Sequence[Item]], index: Index | None, lexical: Model
) -> None:
    """`lexical` finds the evidence. Each file gives as many inputs as any other."""
    check_output(request.output, resumes=False)
    model = open_model(request.whole)
    shape = model.architecture
    if shape.trimmed or shape.family is not Family.DEBERTA:
        what = Words("Only a whole DeBERTa can be trimmed.", "只有完整的 DeBERTa 模型可以縮減。")
        raise InputError(what, verbatim(model.path))
    encoder = encoder_of(shape.family, tokenizer_of(shape), shape.layout)
    sampler = sampler_for(encoder.room, DEFAULT_BUDGET, index, lexical)
    given: list[Iterable[Exercise]] = [*exams, *map(read_groups, request.groups)]
    files = [list(filter(sampler.can_learn_from, exercises)) for exercises in given]
    if not any(files):
        what = Words(
            "No question has a key and fits the reader.", "沒有任何附答案且模型讀得完的題目。"
        )
        raise InputError(what)
    chance = random.Random(0)
    sequences: list[Encoded] = []
    while sum(len(sequence.tokens) for sequence in sequences) < request.tokens:
        for exercises in filter(None, files):
            example = chance.choice(sampler.for_training(chance.choice(exercises), chance))
            sequences += encoder.encode(example.prompt)

    from pipeline.training.trimming.folder import write_trimmed

    write_trimmed(model, sequences, request.share, request.output)
    copy_tables(lexical, request.output)

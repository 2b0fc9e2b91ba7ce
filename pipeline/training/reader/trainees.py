"""The network that a run starts from."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.errors import InputError
from pipeline.exams import read_exam
from pipeline.readers.base_model import DEFAULT_BASE, PAPERS_BASE
from pipeline.readers.bert import folder as bert_folder
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.genmc import folder as genmc_folder
from pipeline.readers.genmc.bases import is_bert
from pipeline.readers.genmc.folder import Design, Generator, Variant
from pipeline.records import Item
from pipeline.training.reader.bert import BertTrainee
from pipeline.training.reader.genmc import ChoosingTrainee, DecodingTrainee
from pipeline.training.reader.loop import Trainee
from pipeline.training.reader.request import Request
from pipeline.words import Words, verbatim

_log = logging.getLogger(__name__)


def trainee_for(request: Request, items: Sequence[Item]) -> Trainee:
    return _genmc(request, items) if request.reader == "genmc" else _bert(request)


def _bert(request: Request) -> Trainee:
    if folder := request.start:
        if request.layers:
            raise _already_trained(request, "layers")
        start = bert_folder.open_model(folder)
        architecture = start.architecture
    else:
        architecture, start = bert_folder.architecture_for(_base(request, DEFAULT_BASE)), None
    architecture = replace(
        architecture,
        layers=request.layers or architecture.layers,
        evidence_layers=request.evidence_layers or architecture.evidence_layers,
        layout=Layout(request.layout or architecture.layout),
    )
    teacher = bert_folder.open_model(request.teacher) if request.teacher else None
    if teacher and replace(teacher.architecture, trimmed=architecture.trimmed) != architecture:
        what = Words(
            "A teacher needs its pupil's base model, layers and layout.",
            "示範的模型必須與受訓的模型有相同的基礎模型、層數與輸入格式。",
            ("teacher", "model"),
        )
        raise InputError(what, verbatim(teacher.path))
    return BertTrainee(architecture, start, teacher)


def _genmc(request: Request, items: Sequence[Item]) -> Trainee:
    folder, start, reader = request.start, None, None
    if folder and (folder / bert_folder.ADAPTER).is_file():
        reader = bert_folder.open_model(folder)
    elif folder:
        start = genmc_folder.open_trained(folder)
    another_variant = start and request.variant not in (None, start.design.variant)
    if another_variant or (folder and request.layers):
        raise _already_trained(request, "layers", "variant")
    design = start.design if start else _new_design(request, reader)
    design = replace(design, layout=Layout(request.layout or design.layout))
    _check_design(request, design, from_reader=bool(reader))
    weight = 1.0 if request.generator_weight is None else request.generator_weight
    trainee: ChoosingTrainee | DecodingTrainee
    if design.generator is Generator.TERMS:
        trainee = ChoosingTrainee(design, weight, generator_only=request.generator_only)
    else:
        trainee = DecodingTrainee(design, weight)
    trainee.check_language(items)
    if start:
        trainee.network.load(start)
    if isinstance(trainee, ChoosingTrainee):
        if reader:
            trainee.network.start_from(reader.adapter)
        trainee.remember(_read(request.answers) if request.answers else items)
    return trainee


def _new_design(request: Request, reader: bert_folder.ModelFolder | None) -> Design:
    variant = Variant(request.variant or Variant.GENMC)
    if reader:
        shape = reader.architecture
        design = Design(shape.base, variant, shape.layers, shape.layout, shape.rank)
        design = replace(design, evidence_layers=shape.evidence_layers)
    else:
        design = Design(_base(request, PAPERS_BASE), variant)
        design = replace(design, layers=request.layers or design.layers)
    chooses = variant.matches and is_bert(design.base)
    return replace(design, generator=Generator.TERMS if chooses else Generator.DECODER)


def _check_design(request: Request, design: Design, *, from_reader: bool) -> None:
    if (request.layers or request.layout == Layout.ONE_PASS) and not is_bert(design.base):
        what = Words(
            "It is not a BERT, so its layers and layout cannot be chosen.",
            "它不是 BERT，無法指定層數與輸入格式。",
            ("layers", "layout"),
        )
        raise InputError(what, verbatim(design.base))
    needs = {
        "model": from_reader,
        "generator_only": request.generator_only,
        "answers": request.answers,
    }
    if design.generator is Generator.DECODER and (given := tuple(filter(needs.get, needs))):
        what = Words(
            "This is only for a GenMC that chooses its clues among terms, and this one decodes.",
            "這只適用於從詞彙中挑選線索的 GenMC，而這個模型是逐字產生線索的。",
            given,
        )
        remedy = Words(
            "Start from a BERT, with the variant genmc.",
            "請以 BERT 為基礎模型，並選用 genmc。",
            ("variant",),
        )
        raise InputError(what, verbatim(request.model or design.base), remedy)


def _read(files: Sequence[Path]) -> Iterator[Item]:
    for exam in map(read_exam, files):
        _log.log(logging.WARNING if exam.problems else logging.INFO, exam.summary())
        yield from exam.items


def _base(request: Request, default: str) -> str:
    name = request.model or default
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def _already_trained(request: Request, *settings: str) -> InputError:
    what = Words(
        "It is already trained, so its shape cannot change.",
        "它已經訓練過，無法改變結構。",
        settings,
    )
    return InputError(what, verbatim(request.model))

"""The network that a run starts from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.errors import InputError
from pipeline.readers.base_model import DEFAULT_BASE, PAPERS_BASE
from pipeline.readers.bert import folder as bert_folder
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.genmc import folder as genmc_folder
from pipeline.records import Item
from pipeline.training.reader.bert import BertTrainee
from pipeline.training.reader.loop import Trainee
from pipeline.training.reader.request import Request
from pipeline.words import Words, verbatim


def trainee_for(request: Request, items: Sequence[Item]) -> Trainee:
    return _genmc(request, items) if request.reader == "genmc" else _bert(request)


def _bert(request: Request) -> Trainee:
    if folder := request.start:
        if request.layers:
            raise _already_trained(request, "layers")
        model = bert_folder.open_model(folder)
        architecture, start = model.architecture, model.adapter
    else:
        architecture, start = bert_folder.architecture_for(_base(request, DEFAULT_BASE)), None
    architecture = replace(
        architecture,
        layers=request.layers or architecture.layers,
        evidence_layers=request.evidence_layers or architecture.evidence_layers,
        layout=Layout(request.layout or architecture.layout),
    )
    return BertTrainee(architecture, start)


def _genmc(request: Request, items: Sequence[Item]) -> Trainee:
    from pipeline.readers.genmc.from_bert import BertBackbone
    from pipeline.training.reader.genmc import GenMCTrainee

    folder = request.start
    start = genmc_folder.open_trained(folder) if folder else None
    if start and (request.layers or request.variant not in (None, start.design.variant)):
        raise _already_trained(request, "layers", "variant")
    design = start.design if start else genmc_folder.Design(_base(request, PAPERS_BASE))
    design = replace(
        design,
        variant=genmc_folder.Variant(request.variant or design.variant),
        layers=request.layers or design.layers,
        layout=Layout(request.layout or design.layout),
    )
    weight = request.generator_weight
    trainee = GenMCTrainee(design, 1.0 if weight is None else weight)
    needs_bert = request.layers or request.layout == Layout.ONE_PASS
    if needs_bert and not isinstance(trainee.network.backbone, BertBackbone):
        what = Words(
            "It is not a BERT, so its layers and layout cannot be chosen.",
            "它不是 BERT，無法指定層數與輸入格式。",
            ("layers", "layout"),
        )
        raise InputError(what, verbatim(design.base))
    trainee.check_language(items)
    if start:
        trainee.network.load(start)
    return trainee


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

"""The encoder and the PyTorch network of each family of base model."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.readers.base_model import tokenizer_json
from pipeline.readers.bert.claim_encoding import ClaimEncoder
from pipeline.readers.bert.encoding import Encoder, Layout
from pipeline.readers.bert.folder import Architecture, Family, ModelFolder
from pipeline.readers.bert.trimming import Trimming
from pipeline.readers.bert.vocabulary import narrowed

if TYPE_CHECKING:
    from pipeline.readers.bert.network import Network


def tokenizer_of(architecture: Architecture) -> str:
    folder = architecture.base_folder()
    if architecture.family is Family.DEBERTA:
        return narrowed(folder / "tokenizer.json")[0]
    return tokenizer_json(folder)


def encoder_of(family: Family, tokenizer: str, layout: Layout) -> Encoder:
    return (ClaimEncoder if family is Family.DEBERTA else Encoder)(tokenizer, layout)


def network_of(architecture: Architecture, trimming: Path | None) -> Network:
    if architecture.family is Family.DEBERTA:
        from pipeline.readers.bert.deberta_network import DebertaMC

        return DebertaMC(architecture, Trimming.load(trimming))
    from pipeline.readers.bert.bert_network import BertMC

    return BertMC(architecture)


def trained_network(model: ModelFolder) -> Network:
    """With its adapter merged in: ready to score, and no longer to train."""
    network = network_of(model.architecture, model.trimming)
    network.load_adapter(model.adapter)
    network.merge_adapter()
    return network.requires_grad_(False)

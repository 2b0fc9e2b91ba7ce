"""Open a model: a reader's folder, with the shipped tables wherever it has none of its own."""

from __future__ import annotations

import logging
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.answering.model import Model
from pipeline.errors import InputError
from pipeline.readers.base import Reader
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.bert.folder import SHIPPED, Family, ModelFolder, open_model
from pipeline.readers.genmc import folder as genmc_folder
from pipeline.readers.genmc.enhancer import EnhancedReader
from pipeline.readers.lexical import LexicalReader
from pipeline.selection.calibration import CALIBRATION, Calibration, load_calibration, load_share
from pipeline.selection.precedents import SHIPPED_PRECEDENTS, Precedents
from pipeline.text.overlap import SHIPPED_COUNTS, Rarity
from pipeline.words import Words, verbatim

if TYPE_CHECKING:
    from pipeline.readers.genmc.reader import GenMCReader

LEXICAL = Path(__file__).with_name("lexical")
# Fitted for a BERT with the two heads that GenMC has too, and no verdicts.
_WITHOUT_VERDICTS = Path(__file__).with_name("tables") / "two-head-calibration.json"
_log = logging.getLogger(__name__)


def load_model(
    reader: str = "bert", model: str | None = None, runtime: str = "auto", layout: str | None = None
) -> Model:
    if reader == "lexical":
        return _lexical(Path(model) if model else LEXICAL)
    if reader == "genmc":
        if layout:
            what = Words(
                "GenMC keeps the layout that it was trained with.",
                "GenMC 只能沿用訓練時的輸入格式。",
                ("layout",),
            )
            raise InputError(what)
        trained = _open_genmc(model)
        genmc = _genmc(trained, runtime)
        bundle = _bundle(genmc, trained.path, _WITHOUT_VERDICTS)
        return replace(bundle, clue_writer=genmc if trained.design.variant.has_clue else None)
    folder = open_model(Path(model) if model else SHIPPED)
    judges = folder.architecture.family is Family.DEBERTA
    borrowed = SHIPPED / CALIBRATION if judges else _WITHOUT_VERDICTS
    return _bundle(_bert(folder, runtime, layout), folder.path, borrowed)


def around(reader: Reader) -> Model:
    """For a reader that decides alone. Word overlap finds its evidence and marks the sentences."""
    return replace(_lexical(LEXICAL), reader=reader)


def with_clues(model: Model, clue_model: str | None = None, runtime: str = "auto") -> Model:
    """The model, enhanced by a GenMC's clues and scores."""
    trained = _open_genmc(clue_model)
    if not (variant := trained.design.variant).has_clue:
        raise InputError(
            Words(f"A {variant} model writes no clue.", f"{variant} 模型不會產生線索。"),
            verbatim(trained.path),
            Words("Name a GenMC.", "請指定 GenMC 模型。", ("clue_model",)),
        )
    if (genmc := _genmc(trained, runtime)) is model.reader:
        return model
    share = load_share(trained.path / CALIBRATION)
    return replace(model, reader=EnhancedReader(model.reader, genmc, share), clue_writer=genmc)


def _lexical(folder: Path) -> Model:
    if not (folder / CALIBRATION).is_file():
        raise InputError(
            Words(
                f"The lexical reader needs no model, and this folder has no {CALIBRATION}.",
                f"字詞比對不需要模型，而這個資料夾也沒有 {CALIBRATION}。",
                ("model",),
            ),
            verbatim(folder),
        )
    rarity, precedents = _tables(folder)
    return Model(LexicalReader(rarity), _calibration(folder / CALIBRATION), rarity, precedents)


def _bundle(reader: Reader, folder: Path, borrowed: Path) -> Model:
    file = folder / CALIBRATION
    if not file.is_file():
        _log.warning(
            Words(
                f"{folder} has no calibration of its own, so the default method blends with "
                "weights fitted for another reader, and confidence may be off. Fit one, or take "
                "the reader's scores alone with the method jjs.",
                f"{folder} 沒有自己的校準檔，預設方法會借用其他模型的權重，信心可能不準。"
                "請先校準，或改用只看模型分數的 jjs 方法。",
                ("method",),
                "calibrate",
            )
        )
        file = borrowed
    return Model(reader, _calibration(file), *_tables(folder))


def _tables(folder: Path) -> tuple[Rarity, Precedents]:
    return Rarity(_table(folder, SHIPPED_COUNTS)), Precedents(_table(folder, SHIPPED_PRECEDENTS))


def _table(folder: Path, shipped: Path) -> Path:
    own = folder / shipped.name
    return own if own.is_file() else shipped


def _calibration(file: Path) -> Calibration:
    # The lexical reader's other parts weigh no network, and so suit any.
    return load_calibration(file, load_calibration(LEXICAL / CALIBRATION))


def _bert(model: ModelFolder, runtime: str, layout: str | None) -> Reader:
    chosen = Layout(layout) if layout else model.architecture.layout
    if runtime == "torch":
        from pipeline.readers.bert.torch_reader import TorchBertReader

        return TorchBertReader(model, chosen)
    from pipeline.readers.bert.onnx_reader import OnnxBertReader

    return OnnxBertReader(model, chosen)


def _open_genmc(model: str | None) -> genmc_folder.Trained:
    return genmc_folder.open_trained(Path(model) if model else genmc_folder.SHIPPED)


@lru_cache(maxsize=1)  # as the reader and as the enhancer, it is one network
def _genmc(trained: genmc_folder.Trained, runtime: str) -> GenMCReader:
    from pipeline.readers.bert.network import best_device
    from pipeline.readers.genmc.bases import is_bert
    from pipeline.readers.genmc.reader import GenMCReader, open_network
    from pipeline.readers.torch_int8 import is_supported, quantise_frozen_layers

    network, name = open_network(trained), f"genmc-{trained.fingerprint()}"
    if runtime == "torch" and (device := best_device()).type != "cpu":
        return GenMCReader(network.to(device), f"{name}-fp32", batch_size=32)
    # On t5-small, int8 saves little time and changes some clues.
    suits_int8 = is_supported() and is_bert(trained.design.base)
    if int8 := runtime == "int8" or (runtime == "auto" and suits_int8):
        quantise_frozen_layers(network)
    # Read alone, a question cannot have its rounding changed by others.
    return GenMCReader(network, f"{name}-{'int8' if int8 else 'fp32'}", batch_size=1)

"""Choose the concrete reader and its calibration, for the command, the page and the API."""

from __future__ import annotations

import logging
import platform
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import InputError
from pipeline.planning.plan import Plan
from pipeline.readers.base import Reader
from pipeline.readers.bert.encoding import Layout
from pipeline.readers.bert.folder import SHIPPED, open_model
from pipeline.readers.genmc import folder as genmc_folder
from pipeline.readers.genmc.enhancer import EnhancedReader
from pipeline.readers.lexical import LexicalReader
from pipeline.selection.calibration import CALIBRATION, Calibration, load_calibration

if TYPE_CHECKING:
    from pipeline.readers.genmc.reader import GenMCReader

LEXICAL_CALIBRATION = SHIPPED / f"lexical-{CALIBRATION}"
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Model:
    reader: Reader
    calibration: Calibration


def load_model(
    reader: str = "bert", model: str | None = None, runtime: str = "auto", layout: str | None = None
) -> Model:
    if reader == "lexical":
        calibration = Path(model) / CALIBRATION if model else LEXICAL_CALIBRATION
        if not calibration.is_file():
            raise InputError(
                f"The lexical reader needs no model, and {model} has no {CALIBRATION}."
            )
        return Model(LexicalReader(), load_calibration(calibration))
    if reader == "genmc":
        trained = _open_genmc(model)
        if layout:
            raise InputError("GenMC keeps the layout that it was trained with; leave out --layout.")
        return Model(_genmc(trained, runtime), _calibration_in(trained.path))
    if reader != "bert":
        raise InputError(f"There is no reader named {reader!r}; choose bert, genmc or lexical.")
    folder = Path(model) if model else SHIPPED
    return Model(_bert(folder, runtime, layout), _calibration_in(folder))


def with_clues(model: Model, genmc: str | None = None, runtime: str = "auto") -> Model:
    """Join a GenMC's scores to the model's. `clue_writer` is the enhancer's other half."""
    return replace(model, reader=EnhancedReader(model.reader, _genmc(_open_genmc(genmc), runtime)))


def clue_writer(genmc: str | None = None, runtime: str = "auto") -> Callable[[Plan], str]:
    trained = _open_genmc(genmc)
    if not trained.design.variant.has_clue:
        raise InputError(
            f"{trained.path} is a {trained.design.variant} model, which writes no clue; name a "
            "GenMC with --clue-model."
        )
    return _genmc(trained, runtime).clue


def shipped_calibration() -> Calibration:
    return load_calibration(SHIPPED / CALIBRATION)


def _bert(folder: Path, runtime: str, layout: str | None) -> Reader:
    model = open_model(folder)
    chosen = Layout(layout) if layout else model.architecture.layout
    if runtime == "torch" or (runtime == "auto" and _has_gpu()):
        from pipeline.readers.bert.torch_reader import TorchBertReader

        return TorchBertReader(model, chosen)
    from pipeline.readers.bert.onnx_reader import OnnxBertReader

    return OnnxBertReader(model, chosen)


def _open_genmc(model: str | None) -> genmc_folder.Trained:
    return genmc_folder.open_trained(Path(model) if model else genmc_folder.SHIPPED)


@lru_cache(maxsize=1)  # the enhancer's two halves share one network
def _genmc(trained: genmc_folder.Trained, runtime: str) -> GenMCReader:
    from pipeline.readers.bert.network import best_device
    from pipeline.readers.genmc.from_bert import BertBackbone
    from pipeline.readers.genmc.network import GenMC
    from pipeline.readers.genmc.reader import GenMCReader
    from pipeline.readers.torch_int8 import is_supported, quantise_frozen_layers

    device = best_device()
    network = GenMC(trained.design)
    network.load(trained)
    network.merge_adapters()
    name, on_cpu = f"genmc-{trained.fingerprint()}", device.type == "cpu"
    # On t5-small, int8 saves little time and changes some clues.
    suits_int8 = is_supported() and on_cpu and isinstance(network.backbone, BertBackbone)
    if runtime == "int8" or (runtime == "auto" and suits_int8):
        quantise_frozen_layers(network)
        # Read alone, a question cannot have its rounding changed by others.
        return GenMCReader(network, f"{name}-int8", batch_size=1)
    return GenMCReader(network.to(device), f"{name}-fp32", batch_size=1 if on_cpu else 32)


def _calibration_in(folder: Path) -> Calibration:
    if (folder / CALIBRATION).is_file():
        return load_calibration(folder / CALIBRATION)
    _log.warning(
        "%s has no calibration of its own, so the default method blends with the weights fitted "
        "for the shipped BERT reader, and confidence may be off. `textbook-qa calibrate` fits "
        "one; `--method jjs` uses the reader's scores alone.",
        folder,
    )
    return shipped_calibration()


def _has_gpu() -> bool:
    # Importing torch takes seconds, so it is asked only where a GPU is likely.
    apple_silicon = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    if not (apple_silicon or shutil.which("nvidia-smi")):
        return False
    import torch

    return bool(torch.cuda.is_available() or torch.backends.mps.is_available())

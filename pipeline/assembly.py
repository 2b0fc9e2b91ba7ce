"""Choose the concrete reader and its calibration, for the command, the page and the API."""

from __future__ import annotations

import logging
import platform
import shutil
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import InputError
from pipeline.readers.base import Reader
from pipeline.readers.encoding import Layout
from pipeline.readers.lexical import LexicalReader
from pipeline.readers.model_folder import SHIPPED, open_model
from pipeline.selection.calibration import CALIBRATION, Calibration, load_calibration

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
    if reader != "bert":
        raise InputError(f"There is no reader named {reader!r}; choose bert or lexical.")
    folder = Path(model) if model else SHIPPED
    return Model(_bert(folder, runtime, layout), _calibration_in(folder))


def shipped_calibration() -> Calibration:
    return load_calibration(SHIPPED / CALIBRATION)


def _bert(folder: Path, runtime: str, layout: str | None) -> Reader:
    model = open_model(folder)
    chosen = Layout(layout) if layout else model.architecture.layout
    if runtime == "torch" or (runtime == "auto" and _has_gpu()):
        from pipeline.readers.bert import TorchBertReader

        return TorchBertReader(model, chosen)
    from pipeline.readers.onnx_bert import OnnxBertReader

    return OnnxBertReader(model, chosen)


def _calibration_in(folder: Path) -> Calibration:
    if (folder / CALIBRATION).is_file():
        return load_calibration(folder / CALIBRATION)
    _log.warning(
        "%s has no calibration of its own, so the shipped reader's is used and confidence may be "
        "off. `textbook-qa calibrate` fits one.",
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

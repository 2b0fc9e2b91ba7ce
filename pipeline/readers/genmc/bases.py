"""Which kind of pretrained model a GenMC stands on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from transformers import AutoConfig
from transformers.utils import logging as transformers_logging

from pipeline.errors import InputError
from pipeline.readers.base_model import PAPERS_BASE
from pipeline.words import Words


def is_bert(base: str) -> bool:
    """Otherwise it is an encoder-decoder."""
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    if base == PAPERS_BASE:  # known, so the hub need not be asked
        return True
    with loading(base):
        config = AutoConfig.from_pretrained(base)
    if not config.is_encoder_decoder and config.model_type != "bert":
        raise InputError(
            Words(
                f"{base} is neither an encoder-decoder nor a BERT.",
                f"{base} 不是編碼器—解碼器模型，也不是 BERT。",
            ),
            remedy=Words(
                "Name one such as google/flan-t5-small, or name none.",
                "請指定如 google/flan-t5-small 的模型，或不要指定。",
                ("model",),
            ),
        )
    return not config.is_encoder_decoder


@contextmanager
def loading(base: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            Words(
                f"Cannot load the backbone {base} ({cause}).",
                f"無法載入基礎模型 {base}（{cause}）。",
            ),
            remedy=Words(
                "Check its name or folder, and the connection to huggingface.co.",
                "請檢查名稱或資料夾，以及與 huggingface.co 的連線。",
            ),
        ) from error

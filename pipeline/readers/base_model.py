"""The pretrained model under a reader: its files, from a folder or from the hub."""

from __future__ import annotations

import logging
from functools import cache
from pathlib import Path

from pipeline.errors import InputError, TextbookQAError
from pipeline.words import Words, verbatim

PAPERS_BASE = "google-bert/bert-base-chinese"
DEFAULT_BASE = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
LARGEST_INT8_WEIGHT = 63
"""Without VNNI, AVX2 adds pairs of 8-bit products in 16 bits; 2 * 255 * 63 cannot saturate."""

_SMALL_FILES = ["config.json", "tokenizer.json", "vocab.txt"]
_log = logging.getLogger(__name__)


def base_folder(name: str, revision: str = "") -> Path:
    """The base model's files, downloaded on first use. Without a revision, the newest."""
    folder = Path(name) if Path(name).is_dir() else _from_hub(name, revision)
    if not (folder / "config.json").is_file():
        raise unusable_base(name, Words("It has no config.json.", "其中沒有 config.json。"))
    return folder


def revision_of(name: str) -> str:
    """The commit that a name on the hub stands for now. A folder has none."""
    return "" if Path(name).is_dir() else base_folder(name).name


def tokenizer_json(folder: Path) -> str:
    """A BERT's tokenizer. Older models have only a vocabulary to make one from."""
    if (folder / "tokenizer.json").is_file():
        return (folder / "tokenizer.json").read_text(encoding="utf-8")
    if not (folder / "vocab.txt").is_file():
        raise unusable_base(folder, Words("It has no vocabulary.", "其中沒有詞彙表。"))
    from tokenizers.implementations import BertWordPieceTokenizer

    return str(BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=False).to_str())


def unusable_base(name: object, why: Words) -> InputError:
    remedy = Words(
        f"Name a BERT such as {PAPERS_BASE}, or a DeBERTa-v3 that was trained for entailment.",
        f"請指定 BERT 模型（例如 {PAPERS_BASE}），或訓練過蘊涵判斷的 DeBERTa-v3 模型。",
        ("model",),
    )
    return InputError(why, verbatim(name), remedy)


@cache
def _from_hub(name: str, revision: str) -> Path:
    from huggingface_hub import snapshot_download

    def download(*files: str) -> Path:
        return Path(snapshot_download(name, revision=revision or None, allow_patterns=list(files)))

    _log.info(Words(f"Opening the base model {name}.", f"正在開啟基礎模型 {name}。"))
    try:
        folder = download(*_SMALL_FILES, "model.safetensors")
        return folder if (folder / "model.safetensors").is_file() else download("pytorch_model.bin")
    except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
        cause = type(error).__name__
        raise TextbookQAError(
            Words(f"The model cannot be downloaded ({cause}).", f"無法下載模型（{cause}）。"),
            verbatim(name),
            Words(
                "Check its name and the connection to huggingface.co. The lexical reader needs "
                "no model.",
                "請檢查模型名稱，以及與 huggingface.co 的連線。字詞比對（lexical）不需要模型。",
                ("reader",),
            ),
        ) from error

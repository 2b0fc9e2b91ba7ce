"""The pretrained BERT under a reader: its files, from a folder or from the hub."""

from __future__ import annotations

import hashlib
import logging
from pathlib import Path

from pipeline.errors import InputError, TextbookQAError
from pipeline.files import cache_folder, write_text

DEFAULT_BASE = "google-bert/bert-base-chinese"
LARGEST_INT8_WEIGHT = 63
"""Without VNNI, AVX2 adds pairs of 8-bit products in 16 bits; 2 * 255 * 63 cannot saturate."""

_BASE_FILES = ["config.json", "tokenizer.json", "vocab.txt", "model.safetensors"]
_log = logging.getLogger(__name__)


def base_folder(name: str) -> Path:
    """The base model's files, downloaded on first use."""
    folder = Path(name) if Path(name).is_dir() else _from_hub(name)
    if not (folder / "config.json").is_file():
        raise InputError(f"{name} has no config.json; name a Hugging Face BERT model.")
    return folder


def tokenizer_file(name: str) -> Path:
    """The base model's tokenizer.json; older models have only a vocabulary to make one from."""
    folder = base_folder(name)
    if (folder / "tokenizer.json").is_file():
        return folder / "tokenizer.json"
    vocabulary = folder / "vocab.txt"
    if not vocabulary.is_file():
        raise InputError(f"{name} has neither tokenizer.json nor vocab.txt; name a BERT model.")
    made = (
        cache_folder("tokenizers") / f"{hashlib.sha256(vocabulary.read_bytes()).hexdigest()}.json"
    )
    if not made.is_file():
        from tokenizers.implementations import BertWordPieceTokenizer

        write_text(made, BertWordPieceTokenizer(str(vocabulary), lowercase=False).to_str())
    return made


def _from_hub(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "config.json")
        if isinstance(cached, str) and _is_whole(Path(cached).parent):
            return Path(cached).parent
        _log.info("Fetching %s from the Hugging Face hub, once.", name)
        folder = Path(snapshot_download(name, allow_patterns=_BASE_FILES))
        if not (folder / "model.safetensors").is_file():
            snapshot_download(name, allow_patterns=["pytorch_model.bin"])
    except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
        raise TextbookQAError(
            f"Cannot download the model {name} ({type(error).__name__}). Check its name and the "
            "connection to huggingface.co. `--reader lexical` needs no model."
        ) from error
    return folder


def _is_whole(folder: Path) -> bool:
    has_weights = any(folder.glob("model.safetensors")) or any(folder.glob("pytorch_model.bin"))
    return has_weights and (folder / "vocab.txt").is_file()

"""A trained BERT reader on disk: a manifest and an adapter for a base model from the hub."""

from __future__ import annotations

import hashlib
import json
import logging
from dataclasses import asdict, dataclass
from pathlib import Path

from pipeline.errors import InputError, TextbookQAError
from pipeline.files import cache_folder, write_text
from pipeline.readers.encoding import Layout

FORMAT_VERSION = 1
DEFAULT_BASE = "google-bert/bert-base-chinese"
SHIPPED = Path(__file__).parent / "weights"
MANIFEST = "manifest.json"
ADAPTER = "adapter.safetensors"
CHECKPOINT = "checkpoint.pt"
LORA_SCALE = 2

_BASE_FILES = ["config.json", "tokenizer.json", "vocab.txt", "model.safetensors"]
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Architecture:
    base: str = DEFAULT_BASE
    layers: int = 10
    """The base model's lowest layers that are kept."""
    frozen: int = 3
    """The lowest layers that have no adapter. The overlap marks enter above them."""
    rank: int = 16
    layout: Layout = Layout.ONE_PASS
    evidence_layers: int = 5
    """Above these the evidence is still attended to, but its own states stay as they are."""


@dataclass(frozen=True, slots=True)
class ModelFolder:
    path: Path
    architecture: Architecture

    @property
    def adapter(self) -> Path:
        return self.path / ADAPTER

    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr(self.architecture).encode() + self.adapter.read_bytes())
        base = Path(self.architecture.base)
        if base.is_dir():
            for file in sorted(file for file in base.iterdir() if file.is_file()):
                digest.update(f"{file.name} {file.stat().st_size} {file.stat().st_mtime}".encode())
        return digest.hexdigest()[:16]


def is_model_folder(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def holds_only_a_model(path: Path) -> bool:
    """Whether training may write here: the folder is empty, or holds a reader or a stopped run."""
    if not path.is_dir():
        return False
    names = {file.name for file in path.iterdir() if not file.name.startswith(".")}
    return not names or CHECKPOINT in names or {ADAPTER, MANIFEST} <= names or names == {ADAPTER}


def open_model(path: Path) -> ModelFolder:
    if not is_model_folder(path):
        raise InputError(
            f"{path} is not a trained reader: it has no {MANIFEST}. Leave --model out to use the "
            f"shipped reader, or make one with `textbook-qa train QUESTIONS --model {path} -o DIR`."
        )
    try:
        manifest = json.loads((path / MANIFEST).read_text(encoding="utf-8"))
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path} was made by a newer textbook-qa; upgrade to use it.")
        if manifest["reader"] != "bert":
            raise InputError(f"{path} holds another reader; add --reader {manifest['reader']}.")
        fields = manifest["architecture"]
        model = ModelFolder(path, Architecture(**fields | {"layout": Layout(fields["layout"])}))
        _check_adapter(model.adapter)
    except (ValueError, KeyError, TypeError, OSError) as error:
        raise InputError(f"The model in {path} is damaged ({error}); train it again.") from error
    return model


def write_manifest(model: ModelFolder, training: dict[str, object]) -> None:
    manifest = {
        "format_version": FORMAT_VERSION,
        "reader": "bert",
        "architecture": asdict(model.architecture),
        "training": training,
    }
    write_text(model.path / MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=2) + "\n")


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


def _check_adapter(file: Path) -> None:
    from safetensors import SafetensorError, safe_open

    try:
        safe_open(file, "numpy")
    except SafetensorError as error:
        raise ValueError(f"{file.name}: {error}") from error

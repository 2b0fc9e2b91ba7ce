"""From a language model's confidence to the chance that it is right, for that model alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, FiniteFloat, ValidationError
from scipy.special import expit, logit

from pipeline.errors import InputError
from pipeline.files import write_text
from pipeline.readers.base import Prompt, Reader, Reply, Result
from pipeline.words import Words, verbatim

Feature = Literal["bias", "measured", "stated", "unmeasured"]
# Log-probabilities differ usefully far into the nines. A stated 1 means little more than 0.99.
_LEAST_MEASURED, _LEAST_STATED = 1e-7, 0.01


class ReplyCalibration(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: Literal[1] = 1
    language_model: str
    weights: dict[Feature, FiniteFloat]

    def confidence(self, reply: Reply) -> float:
        row = reply_features(reply)
        return float(expit(sum(weight * row.get(n, 0.0) for n, weight in self.weights.items())))

    def save(self, file: Path) -> None:
        write_text(file, self.model_dump_json(indent=2) + "\n")


def reply_features(reply: Reply) -> dict[str, float]:
    if reply.measured:
        return {"bias": 1.0, "measured": _log_odds(reply.confidence, _LEAST_MEASURED)}
    stated = _log_odds(reply.confidence, _LEAST_STATED) if reply.confidence else 0.0
    return {"bias": 1.0, "unmeasured": 1.0, "stated": stated}


def load_reply_calibration(file: Path, language_model: str) -> ReplyCalibration:
    remedy = Words(
        f"Calibrate {language_model}, and give the file that is written.",
        f"請先校準 {language_model}，再指定產生的檔案。",
        ("llm_calibration",),
        "calibrate",
    )
    try:
        loaded = ReplyCalibration.model_validate_json(file.read_bytes())
    except (OSError, ValidationError) as error:
        what = Words(
            "It cannot be read as a language model's calibration.", "無法讀成語言模型的校準檔。"
        )
        raise InputError(what, verbatim(file), remedy) from error
    if (fitted := loaded.language_model) != language_model:
        what = Words(f"It was fitted for {fitted}.", f"這是 {fitted} 的校準檔。")
        raise InputError(what, verbatim(file), remedy)
    return loaded


class CalibratedReader:
    def __init__(self, reader: Reader, calibration: ReplyCalibration) -> None:
        self._reader, self._calibration = reader, calibration
        self.batch_size, self.workers = reader.batch_size, reader.workers
        weights = ",".join(f"{name}={weight:g}" for name, weight in calibration.weights.items())
        self.fingerprint = f"{reader.fingerprint}({weights})"

    def room(self, stem: str, candidates: Sequence[str]) -> int:
        return self._reader.room(stem, candidates)

    def score(self, prompts: Sequence[Prompt]) -> list[Result]:
        return [
            replace(result, confidence=self._calibration.confidence(result))
            if isinstance(result, Reply)
            else result
            for result in self._reader.score(prompts)
        ]


def _log_odds(chance: float, least: float) -> float:
    return float(logit(min(max(chance, least), 1 - least)))

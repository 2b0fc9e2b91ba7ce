"""The fitted weights that turn features into probabilities."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from pipeline.errors import InputError
from pipeline.files import write_text

FORMAT_VERSION = 1
CALIBRATION = "calibration.json"

Weights = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Calibration:
    """Each field is a log-linear model, as a weight for each named feature."""

    ranking: Weights
    """Which retrieved passage is the evidence."""
    choice: Weights
    """Which of the ordinary options is the answer."""
    holds: Weights
    """Whether one option of a single-choice question holds."""
    statement: Weights
    all_of_the_above: Weights
    none_of_the_above: Weights


def logit(weights: Weights, features: Mapping[str, float]) -> float:
    return math.fsum(weights.get(name, 0.0) * value for name, value in features.items())


def load_calibration(file: Path) -> Calibration:
    try:
        stored = json.loads(file.read_text(encoding="utf-8"))
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError(f"{file} was made by a newer textbook-qa; upgrade to use it.")
        return Calibration(**stored["weights"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{file} is damaged; run `textbook-qa calibrate` again.") from error


def save_calibration(file: Path, calibration: Calibration) -> None:
    stored = {"format_version": FORMAT_VERSION, "weights": asdict(calibration)}
    write_text(file, json.dumps(stored, indent=2) + "\n")

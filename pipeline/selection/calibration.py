"""The fitted weights that turn features into probabilities."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from pipeline.errors import InputError, newer_format
from pipeline.files import write_text
from pipeline.selection import features
from pipeline.selection.features import Declared, Group
from pipeline.words import Words, verbatim

FORMAT_VERSION = 2
CALIBRATION = "calibration.json"
UNFITTED_SHARE = 0.25
"""GenMC's share beside another reader, where its calibration gives none."""
_RECALIBRATE = Words("Calibrate the reader again.", "請重新校準模型。", command="calibrate")

Weights = Mapping[str, float]
UNADJUSTED: Weights = {"lead": 1.0, "chance": 1.0}
"""The confidence part that leaves a decision's own chance as it is."""
TO_EVEN_ODDS = math.log(3)
"""`holds` is fitted where one option in four holds. This moves its prior to one in two."""


@dataclass(frozen=True, slots=True)
class Selectors:
    """Each field is a log-linear model, as a weight for each named feature."""

    choice: Annotated[Weights, features.CANDIDATE]
    """Which of the ordinary options is the answer."""
    holds: Annotated[Weights, features.CANDIDATE]
    """Whether one option of a single-choice question holds."""
    several: Annotated[Weights, features.CANDIDATE]
    """Whether one of several that may be right holds."""
    statement: Annotated[Weights, features.CANDIDATE]
    all_of_the_above: Annotated[Weights, features.ALL_OF_THE_ABOVE]
    none_of_the_above: Annotated[Weights, features.NONE_OF_THE_ABOVE]


@dataclass(frozen=True, slots=True)
class Calibration:
    reading: Selectors
    """Where the evidence speaks. These are never shown a precedent."""
    recalling: Selectors
    """Where it is silent."""
    ranking: Annotated[Weights, features.RANKING]
    """Which retrieved passage is the evidence."""
    speaks: Annotated[Weights, features.SPEAKING]
    speaks_of_statement: Annotated[Weights, features.SPEAKING]
    sentence: Annotated[Weights, features.SENTENCE]
    """Which sentence bears on a claim."""
    blank: Annotated[Weights, features.BLANK]
    confidence: Annotated[Weights, features.CONFIDENCE]


def logit(weights: Weights, row: Mapping[str, float]) -> float:
    return math.fsum(weight * row.get(name, 0.0) for name, weight in weights.items())


def declared(record: Calibration | Selectors) -> dict[str, Declared]:
    """The features that each of the record's own parts may name."""
    hints = get_type_hints(type(record), include_extras=True)
    return {part: hint.__metadata__[0] for part, hint in hints.items() if hint is not Selectors}


def load_calibration(file: Path, rest: Calibration | None = None) -> Calibration:
    """`rest` gives the parts that format 1 did not have."""
    with _reading(file) as stored:
        parts = stored["weights"]
        if stored["format_version"] == 1:
            if rest is None:
                raise ValueError("format 1 is not a whole calibration")
            loaded = _from_format_1(parts, rest)
        else:
            selectors = {name: Selectors(**parts[name]) for name in ("reading", "recalling")}
            loaded = Calibration(**parts | selectors)
        unknown = _unknown_names(loaded)
    if unknown:
        what = Words(f"There is no feature {unknown[0]}.", f"沒有 {unknown[0]} 這個特徵。")
        raise InputError(what, verbatim(file), _RECALIBRATE)
    return loaded


def load_share(file: Path) -> float:
    """From a GenMC's calibration, the share of its scores when it enhances another reader."""
    if not file.is_file():
        return UNFITTED_SHARE
    with _reading(file) as stored:
        if not 0 <= (share := stored.get("share", UNFITTED_SHARE)) <= 1:
            raise ValueError(f"a share of {share}")
        return float(share)


def save_calibration(file: Path, calibration: Calibration, share: float | None = None) -> None:
    fitted = {} if share is None else {"share": share}
    stored = {"format_version": FORMAT_VERSION, **fitted, "weights": asdict(calibration)}
    write_text(file, json.dumps(stored, indent=2) + "\n")


@contextmanager
def _reading(file: Path) -> Iterator[dict[str, Any]]:
    """A missing or ill-formed field met inside the block is reported as damage to the file."""
    try:
        stored = json.loads(file.read_text(encoding="utf-8"))
        if stored["format_version"] > FORMAT_VERSION:
            raise newer_format(file)
        yield stored
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        what = Words("It is damaged.", "檔案已損毀。")
        raise InputError(what, verbatim(file), _RECALIBRATE) from error


def _unknown_names(calibration: Calibration) -> list[str]:
    return [
        f"{part}.{name}"
        for record in (calibration, calibration.reading, calibration.recalling)
        for part, known in declared(record).items()
        for name, weight in getattr(record, part).items()
        if not math.isfinite(weight) or name not in known
    ]


def _from_format_1(parts: dict[str, dict[str, float]], rest: Calibration) -> Calibration:
    """It had one set of selectors, with precedents, and rules where there now are weights."""
    ranking, holds = parts.pop("ranking"), parts["holds"]
    parts["several"] = holds | {"bias": holds.get("bias", 0.0) + TO_EVEN_ODDS}
    parts["statement"] |= {"denied": -8.0}
    for name in ("choice", "holds", "several", "statement"):
        lent = getattr(rest.reading, name)
        parts[name] |= {n: lent[n] for n in lent if features.CANDIDATE[n] is Group.COMPUTED}
    recalling = Selectors(**parts)
    reading = {
        part: {n: w for n, w in parts[part].items() if known.get(n) is not Group.PRECEDENTS}
        for part, known in declared(recalling).items()
    }
    return replace(
        rest,
        reading=Selectors(**reading),
        recalling=recalling,
        ranking=ranking,
        confidence=UNADJUSTED,
    )

"""A whole calibration: where it may be written, the fit, and what it is worth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline.answering.answerer import Answerer
from pipeline.errors import InputError
from pipeline.evidence.sources import Searchable
from pipeline.files import refuse_to_overwrite
from pipeline.progress import Progress
from pipeline.records import Item
from pipeline.selection.calibration import CALIBRATION, save_calibration
from pipeline.training.calibration.question_sets import RETRIEVED, usual_sets
from pipeline.training.calibration.replies import fit_replies
from pipeline.training.calibration.study import FOLDS, Figures, Study, recall
from pipeline.words import Words


@dataclass(frozen=True, slots=True)
class Report:
    file: Path
    folds: int
    figures: dict[str, Figures]
    gold_in_top_3: float | None


def output_for(output: Path | None, model: str | None, inputs: Sequence[Path]) -> Path:
    """Of the model's own files, only its calibration may be replaced."""
    own = Path(model) / CALIBRATION if model else None
    if not (output := output or own):
        raise InputError(
            Words(
                "Name a file to write, or the folder of the reader to calibrate.",
                "請指定要寫入的檔案，或要校準的模型資料夾。",
                ("output", "model"),
            )
        )
    if own and own.resolve() == output.resolve():
        inputs = [path for path in inputs if path != own.parent]
    refuse_to_overwrite(output, inputs)
    return output


def calibrate(
    answerer: Answerer, index: Searchable, items: Sequence[Item], file: Path, progress: Progress
) -> Report:
    study = Study(answerer, usual_sets(items, index), progress)
    save_calibration(file, study.fit())
    figures = {name: Figures.of(answered) for name, answered in study.cross_validate().items()}
    return Report(file, FOLDS, figures, recall(study.readings[RETRIEVED], 3))


def calibrate_language_model(
    answerer: Answerer, name: str, items: Sequence[Item], file: Path, progress: Progress
) -> Report:
    calibration, figures = fit_replies(answerer, name, items, progress)
    calibration.save(file)
    return Report(file, FOLDS, figures, None)

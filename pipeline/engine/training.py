"""Training a reader, and calibrating one."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.engine.parts import Parts
from pipeline.evidence.sources import NoEvidence
from pipeline.models.loading import load_model
from pipeline.progress import Progress, unwatched

if TYPE_CHECKING:
    from pipeline.training.calibration.calibrating import Report
    from pipeline.training.reader.course import Trained
    from pipeline.training.reader.request import Request
    from pipeline.training.trimming import course as trimming


class Training(Parts):
    def train(self, request: Request) -> Trained | None:
        from pipeline.training.reader.course import train
        from pipeline.training.reader.output import check_output

        check_output(request.output, resumes=True)
        given, dev = self.configuration, (request.dev,) if request.dev else ()
        items, held_out = (
            self.read_exams(),
            Parts(replace(given, exams=dev, key=None)).read_exams(),
        )
        index = self.index if given.names_a_shelf else None
        return train(request, items, held_out, index, load_model("lexical"))

    def trim(self, request: trimming.Request) -> None:
        from pipeline.training.trimming.course import trim

        index = self.index if self.configuration.names_a_shelf else None
        trim(request, [exam.items for exam in self.exams()], index, load_model("lexical"))

    def calibrate(self, output: Path | None, progress: Progress = unwatched) -> Report:
        from pipeline.training.calibration import calibrating

        name = self.configuration.language_model
        folder = None if name else self.configuration.model
        file, items = calibrating.output_for(output, folder, self.inputs), self.read_exams()
        with self.answerer(self.retrieval(self.shelf) if name else NoEvidence(), file) as answerer:
            if name:
                return calibrating.calibrate_language_model(answerer, name, items, file, progress)
            return calibrating.calibrate(answerer, self.shelf, items, file, progress)

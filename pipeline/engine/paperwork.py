"""The files that a job reads and writes, apart from the index and the model."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path

from pipeline.configuration import Configuration
from pipeline.exams import Exam, read_exam
from pipeline.exams.merging import merged
from pipeline.files import refuse_to_overwrite
from pipeline.index.manifest import MARKER, indexed_paths
from pipeline.records import Item
from pipeline.reports.answers.files import check_output
from pipeline.reports.presentation import Presentation
from pipeline.sequences import spooled
from pipeline.words import Language

_log = logging.getLogger(__name__)


class Paperwork:
    def __init__(self, configuration: Configuration) -> None:
        self.configuration = configuration

    @property
    def inputs(self) -> list[Path]:
        """All that no output may replace, with the files that a named index was built from."""
        given = self.configuration
        indexes = filter(is_index, filter(None, [given.index, *given.previous]))
        return [*given.inputs, *(path for index in indexes for path in indexed_paths(index))]

    def exams(self) -> list[Exam]:
        """The configured exams. The account of each file is logged."""
        given, exams = self.configuration, []
        for path in given.exams:
            exam = read_exam(
                path,
                key=given.key,
                encoding=given.encoding,
                first_index=given.first_index,
                strict=given.strict,
                hold=spooled,
            )
            _log.log(logging.WARNING if exam.problems else logging.INFO, exam.summary())
            exams.append(exam)
        return exams

    def read_exams(self) -> list[Item]:
        return list(merged(self.exams()))

    def check_answer_file(self, output: Path, inputs: Sequence[Path] = ()) -> None:
        check_output(output)
        refuse_to_overwrite(output, [*self.inputs, *inputs])

    def presentation(self, name: str) -> Presentation:
        language = self.configuration.language
        return Presentation(name, Language(language) if language else None)


def is_index(path: Path) -> bool:
    return (path / MARKER).is_file()

"""The public Python interface: the names in `__all__` keep working in every later release."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from pipeline import exams
from pipeline.answering.answerer import Answerer, Settings, reviewed
from pipeline.errors import InputError, TextbookQAError
from pipeline.evidence.sources import RetrievedEvidence
from pipeline.exams import Exam
from pipeline.exams.typed import typed_question
from pipeline.index import build
from pipeline.index.opened import Index
from pipeline.models.loading import load_model
from pipeline.records import Answer
from pipeline.selection.decision import Method

__all__ = [
    "Answer",
    "Exam",
    "InputError",
    "TextbookQA",
    "TextbookQAError",
    "build_index",
    "read_exam",
]

_Path = str | os.PathLike[str]


def build_index(
    index: _Path,
    *,
    textbooks: _Path | Iterable[_Path] = (),
    wikipedia: _Path | Iterable[_Path] = (),
    encoding: str | None = None,
) -> None:
    """Build or update an index from files or folders, as `textbook-qa index` does."""
    report = build.build_index(Path(index), _paths(textbooks), _paths(wikipedia), encoding=encoding)
    build.warn_of_omissions(report)


def read_exam(
    path: _Path, *, key: _Path | None = None, encoding: str | None = None, strict: bool = False
) -> Exam:
    """Read an exam in any supported format. `Exam.problems` lists what could not be read."""
    key_file = None if key is None else Path(key)
    return exams.read_exam(Path(path), key=key_file, encoding=encoding, strict=strict)


class TextbookQA:
    """An open index and a loaded reader. The arguments are those of `textbook-qa answer`."""

    def __init__(
        self,
        index: _Path,
        *,
        reader: str = "bert",
        model: _Path | None = None,
        method: str = "default",
        min_confidence: float = 0.0,
    ) -> None:
        if method not in list(Method):
            raise InputError(f"There is no method {method!r}; choose from {', '.join(Method)}.")
        loaded = load_model(reader, None if model is None else os.fspath(model))
        self._index = Index(Path(index))
        self._answerer = Answerer(
            loaded.reader,
            RetrievedEvidence(self._index, loaded.calibration.ranking),
            loaded.calibration,
            Settings(Method(method), min_confidence=min_confidence),
        )

    def __enter__(self) -> TextbookQA:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._index.close()

    def ask(self, question: str, options: Sequence[str] = (), *, multiple: bool = False) -> Answer:
        """Answer one question. One with no options, given or in its text, is true or false."""
        [answer] = self._answerer.answer([typed_question(question, options, multiple=multiple)])
        return answer

    def answer(self, exam: Exam) -> list[Answer]:
        """An answer for each of `exam.items`, in order."""
        answers = self._answerer.answer(item.question for item in exam.items)
        return [answer for _, answer in reviewed(exam.items, answers)]


def _paths(given: _Path | Iterable[_Path]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else [Path(path) for path in given]

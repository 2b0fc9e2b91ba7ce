"""The public Python interface: the names in `__all__` keep working in every later release."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline import exams, records
from pipeline.checking import records as checks
from pipeline.configuration import Configuration, Study
from pipeline.engine import Engine
from pipeline.errors import InputError, TextbookQAError
from pipeline.exams.typed import typed_question
from pipeline.index import build
from pipeline.index.report import warn_of_omissions
from pipeline.index.retriever import Retriever
from pipeline.readers.own import Reader
from pipeline.records import Item, Passage
from pipeline.reports.answers.record import answer_to_json
from pipeline.reports.checks.banks import read_bank
from pipeline.reports.checks.record import check_to_json
from pipeline.reports.checks.terminal import describe_audit
from pipeline.reports.presentation import name_of

if TYPE_CHECKING:
    from pipeline.evaluation import experiment

__all__ = [
    "Answer",
    "Audit",
    "Checked",
    "Evaluation",
    "Exam",
    "InputError",
    "Passage",
    "Reader",
    "Retriever",
    "TextbookQA",
    "TextbookQAError",
    "build_index",
    "read_exam",
]

_Path = str | os.PathLike[str]
_Paths = _Path | Iterable[_Path]
_OF_READ_EXAM = frozenset({"exams", "key", "first_index", "strict"})


@dataclass(frozen=True, slots=True)
class Answer(records.Answer):
    item: Item = field(kw_only=True, repr=False)
    """The question that it answers, with its key."""

    def to_dict(self) -> dict[str, Any]:
        """The record that `textbook-qa answer` writes."""
        return _plain(answer_to_json(self.item, self))


@dataclass(frozen=True, slots=True)
class Exam(exams.Exam):
    key: Path | None = None
    """The file that its keys were read from, if they stood apart."""
    encoding: str | None = None

    @property
    def _files(self) -> list[Path]:
        return [self.path, *filter(None, [self.key])]


@dataclass(frozen=True, slots=True)
class Checked(checks.Checked):
    @property
    def id(self) -> str:
        return self.item.question.id

    def to_dict(self) -> dict[str, Any]:
        """The record that `textbook-qa check` writes."""
        return _plain(check_to_json(self))


class Audit(list[Checked]):
    """A bank's questions, the most doubtful first."""

    def __init__(self, audit: checks.Audit) -> None:
        super().__init__(Checked(**_fields(one)) for one in audit.by_doubt)
        self.coverage = audit.coverage
        self._audit = audit

    def __str__(self) -> str:
        """The summary that `textbook-qa check` prints."""
        return describe_audit(self._audit)


class Evaluation:
    def __init__(self, evaluation: experiment.Evaluation) -> None:
        self._evaluation = evaluation

    def __str__(self) -> str:
        """The tables that `textbook-qa evaluate` prints."""
        from pipeline.evaluation.reports.terminal import describe_evaluation

        return describe_evaluation(self._evaluation)

    def to_dict(self) -> dict[str, Any]:
        """What metrics.json holds."""
        from pipeline.evaluation.reports.metrics import metrics_to_json

        return _plain(metrics_to_json(self._evaluation))


@contextmanager
def _naming_arguments() -> Iterator[None]:
    """Add to an error the arguments that would help."""
    try:
        yield
    except TextbookQAError as error:
        if settings := error.words.settings:
            error.add_note(f"See {', '.join(f'{name}=' for name in settings)}.")
        raise


@_naming_arguments()
def build_index(
    index: _Path, *, textbooks: _Paths = (), wikipedia: _Paths = (), encoding: str | None = None
) -> None:
    """Build or update an index from files or folders, as `textbook-qa index` does."""
    report = build.build_index(Path(index), _paths(textbooks), _paths(wikipedia), encoding=encoding)
    warn_of_omissions(report)


@_naming_arguments()
def read_exam(
    path: _Path,
    *,
    key: _Path | None = None,
    encoding: str | None = None,
    first_index: int | None = None,
    strict: bool = False,
) -> Exam:
    """Read an exam in any supported format. `Exam.problems` lists what could not be read."""
    exam = exams.read_exam(
        Path(path), key=_path(key), encoding=encoding, first_index=first_index, strict=strict
    )
    return Exam(**_fields(exam), key=_path(key), encoding=encoding)


class TextbookQA:
    """An open index and a loaded reader.

    `settings` are the other options of `textbook-qa answer`, such as `min_confidence=0.8`,
    `evidence="gold"` or `negation=False`.
    """

    @_naming_arguments()
    def __init__(
        self,
        index: _Path | None = None,
        *,
        textbooks: _Paths = (),
        wikipedia: _Paths = (),
        retriever: Retriever | None = None,
        reader: str | Reader = "bert",
        model: _Path | None = None,
        clue_model: _Path | None = None,
        llm_calibration: _Path | None = None,
        lessons: str | Iterable[str] = (),
        previous: _Paths = (),
        **settings: Any,
    ) -> None:
        if misplaced := sorted(_OF_READ_EXAM & settings.keys()):
            raise TypeError(f"{', '.join(misplaced)}: this is for read_exam, not TextbookQA")
        configuration = Configuration(
            index=_path(index),
            textbooks=_paths(textbooks),
            wikipedia=_paths(wikipedia),
            retriever=retriever,
            reader=reader,
            model=None if model is None else os.fspath(model),
            clue_model=None if clue_model is None else os.fspath(clue_model),
            llm_calibration=_path(llm_calibration),
            lessons=_names(lessons),
            previous=_paths(previous),
            **settings,
        )
        self._engine = Engine(configuration)
        self._engine.load(shelf=configuration.evidence == "retrieved")

    def __enter__(self) -> TextbookQA:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()

    @_naming_arguments()
    def ask(self, question: str, options: Sequence[str] = (), *, multiple: bool = False) -> Answer:
        """Answer one question. One with no options, given or in its text, is true or false."""
        item = Item(typed_question(question, options, multiple=multiple))
        [pair] = self._engine.varied(cluster=None).answer([item])
        return _answer(*pair)

    @_naming_arguments()
    def answer(
        self,
        exam: Exam,
        *,
        output: _Path | None = None,
        lessons: str | Iterable[str] = (),
        language: str | None = None,
        cluster: str | None = None,
        workers: int | None = None,
    ) -> list[Answer]:
        """An answer for each of `exam.items`, in order. With `output`, a stopped run resumes."""
        engine = self._with(
            lessons=_names(lessons), language=language, cluster=cluster, workers=workers
        )
        answers: list[Answer] = []
        engine.answer_each(
            exam.items,
            lambda *pair: answers.append(_answer(*pair)),
            _path(output),
            inputs=exam._files,
            name=name_of([exam.path]),
        )
        return answers

    @_naming_arguments()
    def check(
        self,
        exam: Exam,
        *,
        output: _Path | None = None,
        previous: _Paths = (),
        lessons: str | Iterable[str] = (),
        language: str | None = None,
        cluster: str | None = None,
        workers: int | None = None,
    ) -> Audit:
        """Audit a bank against the textbooks. `previous` is the edition that it was written for."""
        engine = self._with(
            previous=_paths(previous),
            lessons=_names(lessons),
            language=language,
            cluster=cluster,
            workers=workers,
        )
        banks = [read_bank(exam.path, exam.items, exam.encoding)] if output else []
        return Audit(engine.check(exam.items, _path(output), inputs=exam._files, banks=banks))

    @_naming_arguments()
    def evaluate(
        self,
        exam: Exam,
        *,
        output: _Path | None = None,
        all_methods: bool = False,
        also: str | Iterable[str] = (),
        group_by: str | Iterable[str] = (),
        trec_run: _Path | None = None,
    ) -> Evaluation:
        """Compare gold with retrieved evidence. `output` is the folder for the reports."""
        study = Study(all_methods, _names(also), _names(group_by), _path(trec_run))
        return Evaluation(self._engine.evaluate(exam.items, exam._files, study, _path(output)))

    @_naming_arguments()
    def search(self, query: str, k: int = 5) -> list[tuple[Passage, float]]:
        """The best `k` passages of each source. It makes this object a `Retriever` too."""
        return [(hit.passage, hit.score) for hit in self._engine.search(query, k)]

    def _with(self, **settings: object) -> Engine:
        """What one call gives takes the place of what this object was opened with."""
        return self._engine.varied(**{name: value for name, value in settings.items() if value})


def _answer(item: Item, answer: records.Answer) -> Answer:
    return Answer(**_fields(answer), item=item)


def _fields(record: records.Answer | exams.Exam | checks.Checked) -> dict[str, Any]:
    return {one.name: getattr(record, one.name) for one in fields(record)}


def _plain(record: dict[str, Any]) -> dict[str, Any]:
    """Of lists, strings and numbers only, as if it had been read from its file."""
    return json.loads(json.dumps(record))


def _path(given: _Path | None) -> Path | None:
    return None if given is None else Path(given)


def _paths(given: _Paths) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | os.PathLike) else tuple(map(Path, given))


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)

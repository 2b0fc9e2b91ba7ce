"""The index, the model and the answerers that every job is done with."""

from __future__ import annotations

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pipeline.answering.answerer import Answerer, Settings
from pipeline.answering.escalation import Escalation
from pipeline.answering.model import Model
from pipeline.configuration import LANGUAGE_MODEL, Configuration
from pipeline.errors import InputError
from pipeline.evidence.sources import (
    INDEXED_SOURCES,
    CluedEvidence,
    EvidenceSource,
    GoldEvidence,
    NoEvidence,
    RetrievedEvidence,
    Searchable,
)
from pipeline.exams import Exam, read_exam
from pipeline.exams.merging import merged
from pipeline.files import refuse_to_overwrite
from pipeline.index.lessons import OnlyLessons, lessons_named, lessons_of
from pipeline.index.manifest import MARKER, indexed_paths
from pipeline.index.opened import Index
from pipeline.index.retriever import RetrieverShelf
from pipeline.index.shelf import Catalogue, Shelf
from pipeline.models.loading import around, load_clue_writer, load_model, with_scores_of
from pipeline.planning.plan import Switches
from pipeline.readers.base import Reader
from pipeline.readers.own import OwnReader
from pipeline.records import Hit, Item, Source
from pipeline.reports.answers.files import check_output
from pipeline.reports.presentation import Presentation
from pipeline.selection.decision import Method
from pipeline.words import Language, Words

if TYPE_CHECKING:
    from pipeline.readers.genmc.reader import GenMCReader

_log = logging.getLogger(__name__)
_FOR_ONE_REQUEST = frozenset({"lessons", "previous", "language", "escalate"})


class Parts:
    """Each part is opened when it is first needed, and stays open until `close`."""

    def __init__(self, configuration: Configuration) -> None:
        self.configuration = configuration
        self._opened = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def varied(self, **changes: Any) -> Self:
        """For one request, with some settings changed. It shares the parts that are open."""
        if unshared := sorted(changes.keys() - _FOR_ONE_REQUEST):
            raise TypeError(f"{', '.join(unshared)}: the loaded parts depend on this")
        given = self.configuration
        if changes.get("escalate") is False and given.escalate:
            changes |= {"llm_url": None, "llm_calibration": None}
        other = copy(self)
        other.configuration = replace(given, **changes)
        return other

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
            )
            _log.log(logging.WARNING if exam.problems else logging.INFO, exam.summary())
            exams.append(exam)
        return exams

    def read_exams(self) -> list[Item]:
        return merged(self.exams())

    @cached_property
    def index(self) -> Index:
        given = self.configuration
        if given.textbooks or given.wikipedia:
            from pipeline.index.build import cached_index

            folder = cached_index(given.textbooks, given.wikipedia, encoding=given.encoding)
        elif given.index:
            folder = given.index
        else:
            raise InputError(
                Words(
                    "Say where to find evidence: in an index, or in textbooks.",
                    "請指定依據的來源：索引或課本。",
                    ("index", "textbooks"),
                )
            )
        return self._opened.enter_context(Index(folder))

    @cached_property
    def shelf(self) -> Catalogue:
        retriever = self.configuration.retriever
        return self.index if retriever is None else RetrieverShelf(retriever)

    @cached_property
    def model(self) -> Model:
        given = self.configuration
        if not isinstance(given.reader, str):
            model = around(OwnReader(given.reader))
        elif given.reader == LANGUAGE_MODEL:
            model = around(self._language_model)
        else:
            model = load_model(given.reader, given.model, given.runtime, given.layout)
        another = given.clues and (given.reader != "genmc" or given.clue_model)
        return with_scores_of(model, self._clue_writer) if another else model

    @cached_property
    def settings(self) -> Settings:
        given, method = self.configuration, Method(self.configuration.method)
        if method is Method.DEFAULT and not isinstance(given.reader, str):
            method = Method.JJS  # The blend is fitted to our reader, and would overrule another.
        switches = Switches(given.negation, given.all_of_the_above, given.none_of_the_above)
        return Settings(method, switches, given.evidence_tokens, given.min_confidence)

    @cached_property
    def _clue_writer(self) -> GenMCReader:
        given = self.configuration
        own = given.model if given.reader == "genmc" else None
        return load_clue_writer(given.clue_model or own, given.runtime)

    def load(self, *, shelf: bool) -> None:
        """Open the parts now, so that a fault shows at once and threads may share the engine."""
        if shelf:
            _ = self.shelf
        _ = self.model, self.settings

    def search(self, query: str, k: int) -> list[Hit]:
        """The best `k` passages of each source."""
        if not query.strip():
            raise InputError(Words("The query is empty; give some words.", "請輸入要搜尋的文字。"))
        if k < 1:
            raise InputError(Words(f"{k} is not above 0.", f"{k} 必須大於 0。", ("k",)))
        return [hit for source in self.shelf.sources for hit in self.shelf.search(source, query, k)]

    def retrieval(
        self, shelf: Searchable, sources: Collection[Source] = INDEXED_SOURCES
    ) -> EvidenceSource:
        found = RetrievedEvidence(shelf, self.model.rarity, self.model.calibration.ranking, sources)
        return CluedEvidence(found, self._clue_writer.clue) if self.configuration.clues else found

    @contextmanager
    def answerer(
        self, source: EvidenceSource, output: Path | None = None, model: Model | None = None
    ) -> Iterator[Answerer]:
        """Write `output` inside the block: until it ends, the scores are kept for resuming."""
        with ExitStack() as stack:
            model = model or self.model
            if output:
                from pipeline.answering.journal import journalled

                model = replace(model, reader=stack.enter_context(journalled(model.reader, output)))
            yield Answerer(model, source, self.settings)

    @contextmanager
    def answering(
        self, source: EvidenceSource, output: Path | None = None
    ) -> Iterator[Answerer | Escalation]:
        """As `answerer`, with the language model's second opinion if that is asked for."""
        with self.answerer(source, output) as first:
            if not self.configuration.escalate:
                yield first
                return
            journal = output and output.with_name(f"{output.name}.llm")
            with self.answerer(source, journal, around(self._language_model)) as second:
                yield Escalation(first, second, self.configuration.escalate_below)

    def evidence(self, items: Sequence[Item], shelf: Shelf | None = None) -> EvidenceSource:
        """The configured kind. `shelf` takes the place of the configured one."""
        match self.configuration.evidence:
            case "gold":
                return _gold(items)
            case "none":
                return NoEvidence()
        shelf = shelf or self.shelf
        if names := self.configuration.lessons:
            return self.retrieval(OnlyLessons(shelf, lessons_named(lessons_of(shelf), names)))
        return self.retrieval(shelf)

    def check_answer_file(self, output: Path, inputs: Sequence[Path] = ()) -> None:
        check_output(output)
        refuse_to_overwrite(output, [*self.inputs, *inputs])

    def presentation(self, name: str) -> Presentation:
        language = self.configuration.language
        return Presentation(name, Language(language) if language else None)

    @cached_property
    def _language_model(self) -> Reader:
        from pipeline.readers.llm.calibration import CalibratedReader, load_reply_calibration
        from pipeline.readers.llm.limits import Limits
        from pipeline.readers.llm.reader import LanguageModelReader

        given = self.configuration
        assert given.llm_url and given.language_model  # The configuration has seen to it.
        limits = Limits(given.llm_timeout, given.llm_max_tokens, given.llm_requests)
        reader = LanguageModelReader(given.llm_url, given.language_model, limits)
        if file := given.llm_calibration:
            return CalibratedReader(reader, load_reply_calibration(file, given.language_model))
        return reader


def is_index(path: Path) -> bool:
    return (path / MARKER).is_file()


def _gold(items: Sequence[Item]) -> GoldEvidence:
    if all(item.evidence is None for item in items):
        raise InputError(
            Words(
                "No question has an `evidence` field.", "沒有任何題目標註了依據（evidence 欄位）。"
            ),
            remedy=Words("Use retrieved evidence.", "請改用檢索到的依據。", ("evidence",)),
        )
    if lacking := sum(not item.evidence for item in items):
        _log.warning(
            Words(
                f"{lacking} questions have no gold evidence and are read without any.",
                f"有 {lacking} 題沒有標註依據，將在沒有依據的情況下作答。",
            )
        )
    return GoldEvidence(items)

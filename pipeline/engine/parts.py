"""The index, the model and the answerers that every job is done with."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pipeline.answering.answerer import Answerer, Settings
from pipeline.answering.journal import Journal, JournalledReader, journal_beside
from pipeline.answering.model import Model
from pipeline.configuration import LANGUAGE_MODEL, LOCAL, Configuration
from pipeline.engine.paperwork import Paperwork
from pipeline.errors import InputError
from pipeline.evidence.sources import (
    INDEXED_SOURCES,
    EvidenceSource,
    GoldEvidence,
    NoEvidence,
    RetrievedEvidence,
    Searchable,
)
from pipeline.index.lessons import OnlyLessons
from pipeline.index.opened import Index
from pipeline.index.retriever import RetrieverShelf
from pipeline.index.shelf import Catalogue, Shelf
from pipeline.models.loading import around, load_model, with_clues
from pipeline.planning.plan import Switches
from pipeline.readers.base import Reader
from pipeline.readers.own import OwnReader
from pipeline.records import Hit, Item, Source
from pipeline.selection.decision import Method
from pipeline.words import Words

_FOR_ONE_REQUEST = frozenset({"lessons", "previous", "language", "escalate", "cluster", "workers"})


class Parts(Paperwork):
    """Each part is opened when it is first needed, and stays open until `close`."""

    def __init__(self, configuration: Configuration) -> None:
        super().__init__(configuration)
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
        if changes.get("cluster", LOCAL) != LOCAL:
            changes.setdefault("workers", None)
        other = copy(self)
        other.configuration = replace(given, **changes)
        return other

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
            model = around(self.language_model)
        else:
            model = load_model(given.reader, given.model, given.runtime, given.layout)
        own = given.model if given.reader == "genmc" else None
        return with_clues(model, given.clue_model or own, given.runtime) if given.clues else model

    @cached_property
    def settings(self) -> Settings:
        given, method = self.configuration, Method(self.configuration.method)
        if method is Method.DEFAULT and not isinstance(given.reader, str):
            method = Method.JJS  # The blend is fitted to our reader, and would overrule another.
        switches = Switches(given.negation, given.all_of_the_above, given.none_of_the_above)
        return Settings(method, switches, given.evidence_tokens, given.min_confidence)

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
        return RetrievedEvidence(shelf, self.model.rarity, self.model.calibration.ranking, sources)

    def evidence(
        self, items: Sequence[Item], lessons: Collection[str], shelf: Shelf | None = None
    ) -> EvidenceSource:
        """The configured kind. `lessons` are ids; `shelf` takes the place of the configured one."""
        match self.configuration.evidence:
            case "gold":
                return GoldEvidence(items)
            case "none":
                return NoEvidence()
        shelf = shelf or self.shelf
        return self.retrieval(OnlyLessons(shelf, lessons) if lessons else shelf)

    def answerer_of(
        self, model: Model, source: EvidenceSource, journal: Journal | None = None
    ) -> Answerer:
        if journal:
            model = replace(model, reader=JournalledReader(model.reader, journal))
        return Answerer(model, source, self.settings)

    @contextmanager
    def answerer(self, source: EvidenceSource, output: Path | None = None) -> Iterator[Answerer]:
        """Write `output` inside the block: until it ends, the scores are kept for resuming."""
        with journal_beside(output) if output else nullcontext() as journal:
            yield self.answerer_of(self.model, source, journal)

    @cached_property
    def language_model(self) -> Reader:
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

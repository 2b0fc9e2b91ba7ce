"""The one place that chooses concrete classes. The command, the API and the page call it."""

from __future__ import annotations

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.answering.answerer import Answerer, Settings, reviewed
from pipeline.answering.escalation import Escalation
from pipeline.answering.model import Model
from pipeline.configuration import LANGUAGE_MODEL, Configuration, Study
from pipeline.errors import InputError
from pipeline.evaluation.settings import SOLE_SOURCE, Evidence, ablations_named
from pipeline.evidence.sources import (
    INDEXED_SOURCES,
    CluedEvidence,
    EvidenceSource,
    GoldEvidence,
    NoEvidence,
    RetrievedEvidence,
    Searchable,
)
from pipeline.exams import read_exam
from pipeline.exams.merging import merged
from pipeline.files import refuse_to_overwrite
from pipeline.index.manifest import indexed_paths
from pipeline.index.opened import Index
from pipeline.index.retriever import RetrieverShelf
from pipeline.index.shelf import Catalogue, Shelf
from pipeline.models.loading import around, load_clue_writer, load_model, with_scores_of
from pipeline.planning.plan import Switches
from pipeline.progress import Progress, unwatched
from pipeline.readers.base import Reader
from pipeline.readers.own import OwnReader
from pipeline.records import Answer, Hit, Item, Source
from pipeline.reports.answers.files import check_output, write_answers
from pipeline.selection.decision import Method
from pipeline.words import NOTHING, Words

if TYPE_CHECKING:
    from pipeline.evaluation.experiment import Evaluation
    from pipeline.readers.genmc.reader import GenMCReader
    from pipeline.training.calibration.calibrating import Report
    from pipeline.training.reader.course import Trained
    from pipeline.training.reader.request import Request

_log = logging.getLogger(__name__)


class Engine:
    """Each part is opened when it is first needed, and stays open until `close`."""

    def __init__(self, configuration: Configuration) -> None:
        self.configuration = configuration
        self._opened = ExitStack()

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    @property
    def inputs(self) -> list[Path]:
        """All that no output may replace, with the files that a named index was built from."""
        index = self.configuration.index
        return [*self.configuration.inputs, *(indexed_paths(index) if index else ())]

    def read_exams(self) -> list[Item]:
        """The questions of all the configured exams. The account of each file is logged."""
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
        return merged(exams)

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
        return self.retrieval(shelf or self.shelf)

    def answer(
        self,
        items: Sequence[Item],
        output: Path | None = None,
        *,
        inputs: Sequence[Path] = (),
        shelf: Shelf | None = None,
        progress: Progress = unwatched,
    ) -> list[tuple[Item, Answer]]:
        """With `output`, also write the answers, resumably. `inputs` are where `items` are from."""
        if output:
            self.check_answer_file(output, inputs)
        with self.answering(self.evidence(items, shelf), output) as answerer:
            answers = answerer.answer([item.question for item in items])
            answered = list(reviewed(progress(items, NOTHING), answers))
            if output:
                write_answers(
                    output, answered, lambda cited: (shelf or self.shelf).lesson_of(cited)
                )
        return answered

    def check_answer_file(self, output: Path, inputs: Sequence[Path] = ()) -> None:
        check_output(output)
        refuse_to_overwrite(output, [*self.inputs, *inputs])

    def evaluate(
        self,
        items: Sequence[Item],
        inputs: Sequence[Path],
        study: Study,
        folder: Path | None = None,
        progress: Progress = unwatched,
    ) -> Evaluation:
        """With `folder`, also write the reports, resumably. `inputs` start with the questions."""
        from pipeline.evaluation.experiment import check_questions, evaluate
        from pipeline.evaluation.reports.files import METRICS, check_folder, write_evaluation
        from pipeline.evaluation.versions import describe_versions

        if folder:
            check_folder(folder, [*self.inputs, *inputs, study.trec_run])
        check_questions(items, inputs[0], study.group_by)
        sources = self._compared(items, study)
        with self.answerer(sources[Evidence.RETRIEVED], folder and folder / METRICS) as answerer:
            evaluation = evaluate(
                items,
                answerer,
                sources,
                self.shelf,
                methods=list(Method) if study.all_methods else [self.settings.method],
                group_by=study.group_by,
                versions=describe_versions(
                    inputs[0].name, items, answerer, self.shelf, study.trec_run
                ),
                clues=self.configuration.clues,
                progress=progress,
            )
            if folder:
                write_evaluation(folder, evaluation)
        return evaluation

    def train(self, request: Request) -> Trained | None:
        from pipeline.training.reader.course import check_output, train

        check_output(request.output)
        given, dev = self.configuration, (request.dev,) if request.dev else ()
        items, held_out = (
            self.read_exams(),
            Engine(replace(given, exams=dev, key=None)).read_exams(),
        )
        index = self.index if given.names_a_shelf else None
        return train(request, items, held_out, index, load_model("lexical"))

    def calibrate(self, output: Path | None, progress: Progress = unwatched) -> Report:
        from pipeline.training.calibration import calibrating

        name = self.configuration.language_model
        folder = None if name else self.configuration.model
        file, items = calibrating.output_for(output, folder, self.inputs), self.read_exams()
        with self.answerer(self.retrieval(self.shelf) if name else NoEvidence(), file) as answerer:
            if name:
                return calibrating.calibrate_language_model(answerer, name, items, file, progress)
            return calibrating.calibrate(answerer, self.shelf, items, file, progress)

    def _compared(self, items: Sequence[Item], study: Study) -> dict[Evidence, EvidenceSource]:
        from pipeline.evaluation.stored_run import StoredRun, read_run

        if self.configuration.escalate:
            raise InputError(
                Words(
                    "An evaluation measures one reader, so it cannot escalate.",
                    "評估一次只測量一個模型，不能轉交題目。",
                    ("escalate",),
                )
            )
        if study.all_methods and self.configuration.language_model:
            raise InputError(
                Words(
                    "A language model gives no scores, so it has no methods to compare.",
                    "語言模型不會給出分數，沒有方法可以比較。",
                    ("method", "reader"),
                )
            )
        run = read_run(study.trec_run, items, self.index) if study.trec_run else None

        def retrieved(sources: Collection[Source]) -> EvidenceSource:
            if run is None:
                return self.retrieval(self.shelf, sources)
            return StoredRun(run, lambda listed: self.retrieval(listed, sources))

        ablations = ablations_named(study.also, self.shelf.sources)
        return {
            Evidence.GOLD: GoldEvidence(items),
            Evidence.RETRIEVED: retrieved(INDEXED_SOURCES),
            **{
                kind: retrieved([SOLE_SOURCE[kind]]) if kind in SOLE_SOURCE else NoEvidence()
                for kind in ablations
            },
        }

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

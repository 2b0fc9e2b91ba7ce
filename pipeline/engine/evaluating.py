"""Comparing kinds of evidence, and methods."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.configuration import Study
from pipeline.engine.parts import Parts
from pipeline.errors import InputError
from pipeline.evaluation.settings import SOLE_SOURCE, Evidence, ablations_named
from pipeline.evidence.sources import (
    INDEXED_SOURCES,
    EvidenceSource,
    GoldEvidence,
    NoEvidence,
)
from pipeline.progress import Progress, unwatched
from pipeline.records import Item, Source
from pipeline.selection.decision import Method
from pipeline.words import Words

if TYPE_CHECKING:
    from pipeline.evaluation.experiment import Evaluation


class Evaluating(Parts):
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
        if self.configuration.lessons:
            raise InputError(
                Words(
                    "An evaluation retrieves from the whole index, so it takes no lessons.",
                    "評估會從整個索引檢索，不能指定課次。",
                    ("lessons",),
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

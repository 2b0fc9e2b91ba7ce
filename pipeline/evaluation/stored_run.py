"""A TREC run, standing in for retrieval."""

from __future__ import annotations

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from pipeline.errors import InputError
from pipeline.evaluation.retrieval_quality import trec_token
from pipeline.evidence.sources import EvidenceSource, Searchable
from pipeline.index.retriever import by_rank
from pipeline.planning.plan import Plan
from pipeline.records import Evidence, Hit, Item, Passage, Source
from pipeline.words import Words, verbatim

if TYPE_CHECKING:
    from pipeline.index.opened import Index

_log = logging.getLogger(__name__)

# Runs often go a thousand deep, far below anything that is read or measured.
_DEPTH = 100
_SETTING = ("trec_run",)


@dataclass(frozen=True, slots=True)
class _Listed:
    """Gives one question's passages for any query."""

    scored: Sequence[tuple[Passage, float]]

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        return by_rank(pair for pair in self.scored if pair[0].source is source)[:k]


@dataclass(frozen=True, slots=True)
class StoredRun:
    """The run decides the order. Our reranking says only how likely the first, second… is."""

    scored: Mapping[str, Sequence[tuple[Passage, float]]]
    retrieval: Callable[[Searchable], EvidenceSource]

    def find(self, plan: Plan) -> list[Evidence]:
        listed = _Listed(self.scored.get(plan.question.id, ()))
        in_order = {source: iter(listed.search(source, "", _DEPTH)) for source in Source}
        return [
            replace(hit, passage=next(in_order[hit.passage.source]).passage)
            for hit in self.retrieval(listed).find(plan)
        ]


def read_run(
    path: Path, items: Sequence[Item], index: Index
) -> dict[str, list[tuple[Passage, float]]]:
    """For each question that the run has, its passages and their scores."""
    ids = {trec_token(item.question.id): item.question.id for item in items}
    listed: defaultdict[str, list[tuple[float, str, Words]]] = defaultdict(list)
    for question, passage, score, where in _lines(path):
        if question in ids:
            listed[ids[question]].append((score, passage, where))
    if not listed:
        raise InputError(
            Words("The run has none of these questions.", "檢索結果中沒有這些題目。"),
            verbatim(path),
            Words("Its first column must be their ids.", "第一欄必須是題目的 id。", _SETTING),
        )
    if lacking := len(ids) - len(listed):
        _log.warning(
            Words(
                f"{path} lacks {lacking} of the questions; nothing is retrieved for them.",
                f"{path} 缺少 {lacking} 題，這些題目沒有檢索到的依據。",
            )
        )
    find = _finder(index)
    # Ties fall as they do in TREC's tools: by id, downwards.
    return {
        question: [
            (find(name) or _unknown(name, where), score)
            for score, name, where in sorted(lines, reverse=True)[:_DEPTH]
        ]
        for question, lines in listed.items()
    }


def _lines(path: Path) -> Iterator[tuple[str, str, float, Words]]:
    if not path.is_file():
        raise InputError(
            Words("There is no such file.", "找不到這個檔案。", _SETTING), verbatim(path)
        )
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            where = Words(f"{path}, line {number}", f"{path}，第 {number} 行")
            try:
                question, _, passage, _, written, _ = line.split()
                if math.isnan(score := float(written)):
                    raise ValueError
            except ValueError:
                raise InputError(
                    Words("This is not a line of a TREC run.", "這一行不是 TREC 檢索結果的格式。"),
                    where,
                    Words(
                        "Write: question Q0 passage rank score name.",
                        "格式為：題目 Q0 段落 名次 分數 名稱。",
                        _SETTING,
                    ),
                ) from None
            yield question, passage, score, where


def _finder(index: Index) -> Callable[[str], Passage | None]:
    @cache
    def by_id(source: str, document: str) -> dict[str, Passage]:
        whole = index.passages(Source(source), document) if source in index.sources else []
        return {passage.id: passage for passage in whole}

    @cache
    def find(token: str) -> Passage | None:
        name = unquote(token)
        source, _, rest = name.partition(":")
        return by_id(source, rest.rpartition(":")[0]).get(name) or index.row(name)

    return find


def _unknown(name: str, where: Words) -> Passage:
    raise InputError(
        Words(f"The index has no passage {name}.", f"索引中沒有 {name} 這個段落。"),
        where,
        Words(
            "Name passages as SOURCE:DOCUMENT:NUMBER, such as textbook:G5-03:0.",
            "段落的名稱格式為「來源:文件:編號」，例如 textbook:G5-03:0。",
            _SETTING,
        ),
    )

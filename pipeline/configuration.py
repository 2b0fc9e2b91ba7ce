"""Everything that a user can choose. A field has the name of its flag and of its API argument."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import InputError
from pipeline.evidence.excerpts import DEFAULT_BUDGET
from pipeline.index.retriever import Retriever
from pipeline.readers.llm.limits import DEFAULT_LIMITS
from pipeline.readers.own import Reader
from pipeline.selection.decision import UNSURE_BELOW, Method
from pipeline.words import Language, Words

LANGUAGE_MODEL = "llm"
LOCAL = "local"
CHOICES = {
    "evidence": ("retrieved", "gold", "none"),
    "reader": ("bert", "genmc", "lexical", LANGUAGE_MODEL),
    "runtime": ("auto", "int8", "torch"),
    "layout": ("one-pass", "per-option"),
    "method": tuple(method.value for method in Method),
    "language": tuple(language.value for language in Language),
}
_SCHEDULER = re.compile(r"((tcp|tls|wss?)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):\d{1,5}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Configuration:
    """It cannot be made with a bad value, or with choices that contradict each other."""

    exams: tuple[Path, ...] = ()
    key: Path | None = None
    encoding: str | None = None
    """Of exams and textbooks that are text files."""
    first_index: int | None = None
    strict: bool = False

    evidence: str = "retrieved"
    index: Path | None = None
    textbooks: tuple[Path, ...] = ()
    wikipedia: tuple[Path, ...] = ()
    retriever: Retriever | None = None
    lessons: tuple[str, ...] = ()
    """The ids or titles of the lessons that the exam is set on; with none, the whole book."""
    previous: tuple[Path, ...] = ()
    """The edition that a bank was written for: its files, or an index of them."""

    reader: str | Reader = "bert"
    model: str | None = None
    runtime: str = "auto"
    layout: str | None = None
    clues: bool = False
    clue_model: str | None = None

    method: str = Method.DEFAULT.value
    evidence_tokens: int = DEFAULT_BUDGET
    min_confidence: float = 0.0
    negation: bool = True
    all_of_the_above: bool = True
    none_of_the_above: bool = True

    llm_url: str | None = None
    llm_model: str | None = None
    llm_timeout: float = DEFAULT_LIMITS.timeout
    llm_max_tokens: int = DEFAULT_LIMITS.max_tokens
    llm_requests: int = DEFAULT_LIMITS.requests
    llm_calibration: Path | None = None
    escalate: bool = False
    escalate_below: float = UNSURE_BELOW

    cluster: str | None = None
    """Where exams are answered: "local", or a Dask scheduler's address. With none, here."""
    workers: int | None = None
    """Of a local cluster. With none, as many as suit the cores and the memory."""

    language: str | None = None
    """Of the output. With none, a table is in English and a page opens in Chinese."""

    def __post_init__(self) -> None:
        for fault in (*self._bad_values(), *self._contradictions(), *self._about_the_cluster()):
            raise InputError(fault)

    @property
    def names_a_shelf(self) -> bool:
        return bool(self.index or self.textbooks or self.wikipedia) or self.retriever is not None

    @property
    def language_model(self) -> str | None:
        """The name of the language model, if one is to be asked."""
        if self.reader == LANGUAGE_MODEL:
            return self.llm_model or self.model
        return self.llm_model if self.escalate else None

    @property
    def inputs(self) -> list[Path]:
        """Every file and folder that it names."""
        models = (Path(name) for name in (self.model, self.clue_model) if name)
        named = (*self.exams, self.key, self.index, *self.textbooks, *self.wikipedia, *models)
        return [path for path in (*named, *self.previous, self.llm_calibration) if path]

    def _bad_values(self) -> Iterator[Words]:
        for name, choices in CHOICES.items():
            if isinstance(value := getattr(self, name), str) and value not in choices:
                yield Words(
                    f"There is no {name} {value!r}; choose from {', '.join(choices)}.",
                    f"{name} 不能是「{value}」，請從 {'、'.join(choices)} 中選擇。",
                    (name,),
                )
        for name in ("min_confidence", "escalate_below"):
            if not 0 <= (value := getattr(self, name)) <= 1:
                yield Words(
                    f"{value} is not between 0 and 1.", f"{value} 不在 0 與 1 之間。", (name,)
                )
        for name in ("evidence_tokens", "llm_timeout", "llm_max_tokens", "llm_requests"):
            if not (value := getattr(self, name)) > 0:
                yield Words(f"{value} is not above 0.", f"{value} 必須大於 0。", (name,))
        if not (isinstance(self.reader, str) or hasattr(self.reader, "score")):
            yield Words(
                "A reader is a name, or has a method `score`.",
                "模型必須是名稱，或是有 score 方法的物件。",
                ("reader",),
            )
        if not (self.retriever is None or hasattr(self.retriever, "search")):
            yield Words(
                "A retriever has a method `search`.", "檢索器必須有 search 方法。", ("retriever",)
            )

    def _contradictions(self) -> Iterator[Words]:
        if self.key and len(self.exams) > 1:
            yield Words(
                f"{self.key} can serve one exam, and {len(self.exams)} were given; take them one "
                "at a time.",
                f"{self.key} 只能對應一份考卷，卻指定了 {len(self.exams)} 份；請逐份處理。",
                ("key",),
            )
        if (
            bool(self.index) + bool(self.textbooks or self.wikipedia) + (self.retriever is not None)
            > 1
        ):
            yield Words(
                "Give one place to retrieve from: an index, or the files to index.",
                "檢索的來源只能擇一：索引，或是要建立索引的檔案。",
                ("index", "textbooks", "wikipedia", "retriever"),
                "index",
            )
        if self.lessons and self.evidence != "retrieved":
            yield Words(
                "Lessons narrow a search, and this evidence is not searched for.",
                "課次是用來縮小檢索的範圍，這種依據卻不需要檢索。",
                ("lessons", "evidence"),
            )
        if self.clue_model and not self.clues:
            yield Words(
                "A clue model is named, but clues are off.",
                "指定了線索模型，卻沒有啟用線索。",
                ("clue_model", "clues"),
            )
        if not isinstance(self.reader, str) and (self.model or self.layout):
            yield Words(
                "A reader of your own takes no model or layout.",
                "自訂的模型不能再指定 model 或 layout。",
                ("model", "layout"),
            )
        yield from self._about_the_language_model()

    def _about_the_language_model(self) -> Iterator[Words]:
        alone = self.reader == LANGUAGE_MODEL
        if alone and (self.escalate or self.clues or self.method != Method.DEFAULT):
            yield Words(
                "A language model gives no scores, so as the reader it takes no method, clues or "
                "escalation.",
                "語言模型不會給出分數，由它作答時不能再指定方法、線索或轉交。",
                ("method", "clues", "escalate"),
            )
        if (alone or self.escalate) and not (self.llm_url and self.language_model):
            yield Words(
                "Give the language model's address and name.",
                "請提供語言模型的網址與名稱。",
                ("llm_url", "llm_model"),
            )
        if (self.llm_url or self.llm_calibration) and not (alone or self.escalate):
            yield Words(
                "A language model is named, but it is neither the reader nor escalated to.",
                "指定了語言模型，卻沒有讓它作答，也沒有把題目轉交給它。",
                ("llm_url", "reader", "escalate"),
            )

    def _about_the_cluster(self) -> Iterator[Words]:
        where = self.cluster
        if where not in (None, LOCAL) and not _SCHEDULER.fullmatch(str(where)):
            yield Words(
                f"{where!r} is neither {LOCAL} nor an address such as tcp://10.0.0.5:8786.",
                f"「{where}」不是 {LOCAL}，也不是 tcp://10.0.0.5:8786 這樣的位址。",
                ("cluster",),
            )
        if self.workers is not None and self.workers < 1:
            yield Words(
                f"{self.workers} is not above 0.", f"{self.workers} 必須大於 0。", ("workers",)
            )
        if self.workers and where != LOCAL:
            yield Words(
                "Only a local cluster takes a number of workers.",
                "只有本機叢集可以指定工作程序的數目。",
                ("workers", "cluster"),
            )


@dataclass(frozen=True, slots=True)
class Study:
    """What an evaluation compares, beyond gold and retrieved evidence under one method."""

    all_methods: bool = False
    also: Sequence[str] = ()
    group_by: Sequence[str] = ()
    trec_run: Path | None = None

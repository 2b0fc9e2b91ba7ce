"""What a cluster's worker is told, and what it does."""

from __future__ import annotations

import pickle
import threading
import weakref
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pipeline.answering.journal import packed
from pipeline.configuration import Configuration
from pipeline.documents.limits import MEGABYTE
from pipeline.engine import fingerprints
from pipeline.engine.parts import Parts
from pipeline.errors import InputError
from pipeline.records import Item
from pipeline.sequences import batches
from pipeline.words import Words

_Fingerprint = Callable[[Parts], str]

_MOST_MEGABYTES = 10
_OPEN_JOBS = 2
# Jobs that differ only in these share a worker's open parts.
_OF_THE_DRIVER = (
    *("exams", "key", "textbooks", "wikipedia", "lessons", "previous", "language"),
    *("escalate", "llm_url", "llm_model", "llm_calibration", "cluster", "workers"),
)
_SAME_PATHS = Words(
    "Every worker needs the same textbook-qa, and the same index and model at the same paths.",
    "每個工作程序都要有同一版的 textbook-qa，並在相同的路徑放有相同的索引與模型。",
    ("index", "model"),
)
_SAME_MACHINES = Words(
    "Use one kind of processor and the same library versions here and on every worker.",
    "請讓這部電腦與每個工作程序使用同一類處理器，以及相同版本的程式庫。",
)
_DIFFERENCES: dict[_Fingerprint, tuple[Words, Words]] = {
    fingerprints.of_the_program: (Words("version", "程式版本"), _SAME_PATHS),
    fingerprints.of_the_evidence: (Words("index", "索引"), _SAME_PATHS),
    fingerprints.of_the_model: (Words("model", "模型"), _SAME_PATHS),
    fingerprints.of_the_arithmetic: (Words("arithmetic", "運算結果"), _SAME_MACHINES),
}
_opening = threading.Lock()


def job_of(parts: Parts) -> bytes:
    """The configuration for a worker, and the fingerprints that its parts must have."""
    import cloudpickle

    given = parts.configuration
    compared = {
        fingerprints.of_the_program: True,
        # A user's own objects are sent, and so are the same.
        fingerprints.of_the_evidence: given.retriever is None,
        fingerprints.of_the_model: isinstance(given.reader, str),
        # PyTorch's rounding varies even with the number of threads.
        fingerprints.of_the_arithmetic: given.reader == "bert"
        and not (given.runtime == "torch" or given.clues),
    }
    job = _for_a_worker(parts), [(of, of(parts)) for of, wanted in compared.items() if wanted]
    try:
        sent: bytes = cloudpickle.dumps(job)
    except Exception as error:  # Pickling runs the objects' own code.
        raise _unsendable(Words(str(error), f"無法序列化：{error}")) from None
    if len(sent) > _MOST_MEGABYTES * MEGABYTE:
        raise _unsendable(Words(f"over {_MOST_MEGABYTES} MB", f"超過 {_MOST_MEGABYTES} MB"))
    return sent


def answer_batch(job: bytes, lessons: Collection[str], items: Sequence[Item]) -> list[bytes]:
    """On the calling thread alone, since the cluster has one for each core already."""
    with _opening:
        worker = _worker(job)
    parts = worker.parts
    answerer = parts.answerer_of(parts.model, parts.evidence(items, lessons))
    questions = batches((item.question for item in items), parts.model.reader.batch_size)
    with worker.places:
        readings = [reading for batch in questions for reading in answerer.read_batch(batch)]
    return [packed(answerer.decide(reading)) for reading in readings]


class _Worker:
    """The parts of one job. They are closed once no thread uses them and the cache has let go."""

    def __init__(self, job: bytes) -> None:
        configuration, expected = pickle.loads(job)
        self.parts = Parts(configuration)
        weakref.finalize(self, self.parts.close)
        for of, wanted in expected:
            self._compare(of, wanted)
        self.parts.load(shelf=configuration.evidence == "retrieved")
        self.places = threading.Semaphore(self.parts.model.reader.workers)

    def _compare(self, of: _Fingerprint, wanted: str) -> None:
        name, remedy = _DIFFERENCES[of]
        try:
            found = of(self.parts)
        except InputError as error:
            raise InputError(error.what, error.where, remedy) from None
        if found != wanted:
            what = Words(
                f"Its {name} differs ({found} there, {wanted} here), and so would its answers.",
                f"它的{name.chinese}不同（該處是 {found}，這裡是 {wanted}），作答也會不同。",
            )
            raise InputError(what, remedy=remedy)


_worker = lru_cache(_OPEN_JOBS)(_Worker)


def _for_a_worker(parts: Parts) -> Configuration:
    """Only what reading needs. The language model and its key stay with the driver."""
    given = parts.configuration
    indexed = given.evidence == "retrieved" and given.retriever is None
    return replace(
        given,
        **{name: getattr(Configuration(), name) for name in _OF_THE_DRIVER},
        index=parts.index.folder.absolute() if indexed else None,
        model=given.model and str(Path(given.model).absolute()),
        clue_model=given.clue_model and str(Path(given.clue_model).absolute()),
    )


def _unsendable(cause: Words) -> InputError:
    return InputError(
        Words(
            f"Your reader or retriever cannot be sent to the workers ({cause}).",
            f"無法把自訂的模型或檢索器傳給工作程序（{cause.chinese}）。",
        ),
        remedy=Words(
            "Let it open its files and connections when it is first called, or use no cluster.",
            "請讓它在第一次被呼叫時才開啟檔案與連線，或不要使用叢集。",
            ("cluster",),
        ),
    )

"""Adds rows to a Lucene folder and deletes them.

Pyserini's own LuceneIndexer will not do: it cannot delete, buffers 2 GB, and only logs a failed
write, so that a full disk would pass for success.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from pipeline.index.lucene.jvm import LuceneError, call, exactly, java, java_path, submit_write
from pipeline.index.lucene.rows import Row

_BATCH = 250
_BUFFER_MB = 64.0
_STATE = "state"


class LuceneWriter:
    """Only `save` and `commit` keep anything. Lucene works while the caller makes more rows."""

    def __init__(self, folder: Path, segment_mb: float) -> None:
        """`segment_mb` bounds what one deletion has to write again."""
        self._batch: list[Row] = []
        self._slots: list[_Slot] = []
        self._pending: Future[object] | None = None
        call(self._open, folder, segment_mb)

    def __enter__(self) -> LuceneWriter:
        return self

    def __exit__(self, *_: object) -> None:
        # A failure here follows another, which is the one to report.
        with suppress(LuceneError):
            submit_write(lambda: self._writer.rollback()).result()
            call(lambda: self._directory.close())

    def add(self, row: Row) -> None:
        self._batch.append(row)
        if len(self._batch) == _BATCH:
            self._send_batch()

    def delete(self, key: str) -> None:
        term = call(lambda: java("index.Term")("keys", key))
        nothing = call(lambda: java("java.util.ArrayList")())
        # pyjnius cannot tell deleteDocuments(Term...) from deleteDocuments(Query...).
        self._write(lambda: self._writer.updateDocuments(term, nothing))

    def save(self, state: str) -> None:
        """Keep the rows so far and the caller's `state` together: both, or neither."""
        self._send_batch()
        self._note(state)
        self._write(lambda: self._writer.commit())
        self._wait()

    def saved_state(self) -> str:
        """Nothing if the folder has none."""
        notes = submit_write(lambda: self._writer.getLiveCommitData()).result()
        return call(_state_in, notes)

    def commit(self, state: str) -> None:
        """Save for the last time."""
        self._send_batch()
        self._note(state)
        # BM25 counts deleted rows until they are merged away: scores would betray the history.
        self._write(lambda: self._writer.flush())
        self._write(lambda: self._writer.forceMergeDeletes())
        self._write(lambda: self._writer.close())
        self._wait()

    def _note(self, state: str) -> None:
        notes = call(lambda: java("java.util.Collections").singletonMap(_STATE, state).entrySet())
        self._write(lambda: self._writer.setLiveCommitData(notes))

    def _send_batch(self) -> None:
        self._wait()
        documents = call(self._fill, self._batch)
        self._batch = []
        self._write(lambda: self._writer.addDocuments(documents))

    def _write(self, action: Callable[[], object]) -> None:
        self._wait()
        self._pending = submit_write(action)

    def _wait(self) -> None:
        if self._pending is not None:
            self._pending.result()

    def _open(self, folder: Path, segment_mb: float) -> None:
        policy = java("index.TieredMergePolicy")()
        policy.setForceMergeDeletesPctAllowed(0.0)
        policy.setMaxMergedSegmentMB(segment_mb)
        config = java("index.IndexWriterConfig")(java("analysis.core.WhitespaceAnalyzer")())
        config.setMergePolicy(policy)
        config.setMergeScheduler(java("index.SerialMergeScheduler")())
        config.setRAMBufferSizeMB(_BUFFER_MB)
        # Merging through mapped files would count the whole index as this process's memory.
        self._directory = java("store.NIOFSDirectory")(
            java_path(folder), java("store.NoLockFactory").INSTANCE
        )
        self._writer = java("index.IndexWriter")(self._directory, config)
        self._documents = java("java.util.ArrayList")()
        self._ranked, self._matched = _field_type(ranked=True), _field_type(ranked=False)

    def _fill(self, batch: Sequence[Row]) -> Any:
        while len(self._slots) < len(batch):
            self._slots.append(_Slot(self._ranked, self._matched))
            self._documents.add(self._slots[-1].document)
        for slot, row in zip(self._slots, batch, strict=False):
            slot.fill(row)
        return self._documents.subList(0, len(batch))


class _Slot:
    """A Lucene document that is filled again and again: making one from Python is far slower."""

    def __init__(self, ranked: Any, matched: Any) -> None:
        blank = exactly("java.lang.CharSequence", java("java.lang.String")())
        self._id = java("document.StringField")("id", "", java("document.Field$Store").YES)
        self._order = java("document.BinaryDocValuesField")("id", java("util.BytesRef")())
        self._contents = java("document.Field")("contents", blank, ranked)
        self._raw = java("document.StoredField")("raw", "")
        self._keys = java("document.Field")("keys", blank, matched)
        self.document = java("document.Document")()
        for field in (self._id, self._order, self._contents, self._raw, self._keys):
            self.document.add(field)

    def fill(self, row: Row) -> None:
        self._id.setStringValue(row.id)
        self._order.setBytesValue(row.id.encode())
        self._contents.setStringValue(row.contents)
        self._raw.setStringValue(row.raw)
        self._keys.setStringValue(row.keys)


def _state_in(notes: Any) -> str:
    return next((note.getValue() for note in notes if note.getKey() == _STATE), "")


def _field_type(*, ranked: bool) -> Any:
    options = java("index.IndexOptions")
    kind = java("document.FieldType")()
    kind.setIndexOptions(options.DOCS_AND_FREQS if ranked else options.DOCS)
    kind.setOmitNorms(not ranked)
    return kind

"""A part while it is written. It is saved now and then, so that a stopped build can go on."""

from __future__ import annotations

import hashlib
import json
import logging
import shutil
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline.index import entries, store
from pipeline.index.inputs import SourceFile, location
from pipeline.index.lucene.jvm import LuceneError
from pipeline.index.lucene.rows import Row
from pipeline.index.lucene.writer import LuceneWriter
from pipeline.index.manifest import DamagedIndexError, IndexedFile, Part, file_from, file_to_json
from pipeline.records import Source
from pipeline.words import Words

_log = logging.getLogger(__name__)

# Changing a lesson rewrites the segment that holds it, so textbooks keep theirs small.
_SEGMENT_MB = {Source.TEXTBOOK: 32.0, Source.WIKIPEDIA: 1024.0}
# A stopped build loses at most this share of what it had done, and at most this much time.
# Each save makes a segment, which must be merged later: saving more often slows every build.
_UNSAVED_SHARE = 1 / 12
_UNSAVED_SECONDS = 60
_FEWEST_PASSAGES_SAVED = 2000


class Draft:
    def __init__(
        self,
        folder: Path,
        writer: LuceneWriter,
        files: Sequence[IndexedFile],
        bookmarks: dict[str, Any],
    ) -> None:
        self.files = {file.key: file for file in files}
        """What its rows come from, by key, with the files that are only partly read."""
        self._bookmarks = bookmarks
        """For each of the latter, where its reader is, as JSON can hold it."""
        self._folder, self._writer = folder, writer
        self._added = self._unsaved = 0
        self._saved_at = time.monotonic()

    def lacks(self, file: SourceFile) -> bool:
        return file.key not in self.files or file.key in self._bookmarks

    def keep_only(self, keys: Collection[str]) -> None:
        for key in [key for key in self.files if key not in keys]:
            self._writer.delete(entries.file_key(key))
            del self.files[key]
            self._bookmarks.pop(key, None)

    def begin(self, file: SourceFile, start: Any) -> Any:
        """The bookmark that an earlier build left in the file, or else `start`."""
        blank = IndexedFile(location(file.path), file.stamp, file.sha256, file.key, "", 0, 0, ())
        self.files.setdefault(file.key, blank)
        return self._bookmarks.setdefault(file.key, start)

    def add(self, key: str, document: Sequence[Row], bookmark: Any) -> None:
        self._bookmarks[key] = bookmark
        if not document:
            return
        file = self.files[key]
        # A chain of digests can be taken up again, where one running digest cannot.
        digest = hashlib.sha256(file.digest.encode())
        for row in document:
            self._writer.add(row)
            digest.update(entries.content(row))
        self.files[key] = replace(
            file,
            digest=digest.hexdigest(),
            documents=file.documents + 1,
            passages=file.passages + len(document),
        )
        self._added += len(document)
        self._unsaved += len(document)
        if (
            self._unsaved >= max(self._added * _UNSAVED_SHARE, _FEWEST_PASSAGES_SAVED)
            or time.monotonic() - self._saved_at > _UNSAVED_SECONDS
        ):
            self._save()

    def end(self, key: str, notes: Sequence[Words]) -> None:
        self.files[key] = replace(self.files[key], notes=tuple(notes))
        del self._bookmarks[key]

    def finish(self) -> Part:
        self._writer.commit(self._state())
        return store.part_in(self._folder, self.files.values())

    def _save(self) -> None:
        self._writer.save(self._state())
        store.mark_unfinished(self._folder)
        self._unsaved, self._saved_at = 0, time.monotonic()

    def _state(self) -> str:
        files = [file_to_json(file) for file in self.files.values()]
        return json.dumps({"files": files, "bookmarks": self._bookmarks})


@contextmanager
def open_draft(
    index: Path, source: Source, published: Part | None, wanted: set[str]
) -> Iterator[Draft]:
    """What a stopped build saved or a copy of what is published, whichever leaves less to do."""

    def useful(files: Iterable[IndexedFile]) -> int:
        return sum(file.passages for file in files if file.key in wanted)

    done = useful(published.files) if published else 0
    for folder in store.unfinished_parts(index, source):
        with _saved_draft(folder, source) as draft:
            if draft and (saved := useful(draft.files.values())) > done:
                _log.info(
                    Words(
                        f"Going on from a stopped build, with {saved:,} {source} passages done.",
                        f"從上次中斷的地方接續，已完成 {saved:,} 段。",
                    )
                )
                yield draft
                return
        shutil.rmtree(folder)
    base = published if done else None
    folder = store.new_part_folder(index, source, base)
    with LuceneWriter(folder, _SEGMENT_MB[source]) as writer:
        yield Draft(folder, writer, base.files if base else (), {})


@contextmanager
def _saved_draft(folder: Path, source: Source) -> Iterator[Draft | None]:
    """None if it is damaged."""
    with ExitStack() as stack:
        try:
            # Opening clears away what was written after the last save.
            writer = stack.enter_context(LuceneWriter(folder, _SEGMENT_MB[source]))
            store.check_part(folder.parent, store.part_in(folder, ()), thorough=True)
            state = json.loads(writer.saved_state())
            draft = Draft(folder, writer, list(map(file_from, state["files"])), state["bookmarks"])
        except (DamagedIndexError, LuceneError, ValueError):
            _log.warning(
                Words(
                    "What a stopped build had saved is damaged; starting again.",
                    "上次中斷時留下的進度已損壞，將從頭開始。",
                )
            )
            draft = None
        yield draft

"""Adds Wikipedia files to a draft. This process reads and writes; workers do what is between."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial

from pipeline.corpus.wikipedia.article import Article, LeftOut, Page
from pipeline.corpus.wikipedia.files import START, Place, read_pages
from pipeline.corpus.wikipedia.passages import article_passages
from pipeline.corpus.wikipedia.variants import Wordings
from pipeline.errors import InputError
from pipeline.index import entries
from pipeline.index.draft import Draft
from pipeline.index.inputs import SourceFile
from pipeline.index.lucene.rows import Row
from pipeline.index.terms import article_terms
from pipeline.index.workers import Map, on_every_core
from pipeline.progress import Status
from pipeline.words import Words, verbatim

# Less than this is done by the time that workers have started.
_BYTES_WORTH_SHARING = 2 << 20
_TASK_CHARACTERS = 60_000
_TASK_PAGES = 500

_Task = list[tuple[int, tuple[Place, Page]]]


def add_articles(draft: Draft, files: Sequence[SourceFile], status: Status) -> None:
    sizes = [file.path.stat().st_size for file in files]
    total, before = sum(sizes), 0
    with on_every_core() if total > _BYTES_WORTH_SHARING else nullcontext(map) as share_out:
        for file, size in zip(files, sizes, strict=True):
            for position in _add_file(draft, file, share_out):
                name, passages = file.path.name, draft.files[file.key].passages
                share = f"{(before + position) / (total or 1):.0%}"
                status(
                    Words(
                        f"{share} of Wikipedia; reading {name}: {passages:,} passages",
                        f"維基百科 {share}；正在讀取 {name}：{passages:,} 段",
                    )
                )
            before += size


def _add_file(draft: Draft, file: SourceFile, share_out: Map) -> Iterator[int]:
    """Yields, as it goes, how many of the file's bytes have been read."""
    after, counts = draft.begin(file, (START, {}))
    left_out = Counter({LeftOut(kind): count for kind, count in counts.items()})
    done = draft.files[file.key].documents + left_out.total()
    yield 0
    with file.path.open("rb") as stream:
        pages = enumerate(read_pages(file.path, stream, tuple(after)), done)
        for results in share_out(partial(_encoded, file.key), _tasks(pages)):
            for place, rows in results:
                if isinstance(rows, LeftOut):
                    left_out[rows] += 1
                    rows = []
                draft.add(file.key, rows, (place, dict(left_out)))
            yield stream.tell()
    if not draft.files[file.key].documents:
        raise InputError(
            Words("It has no article with any text.", "裡面沒有任何有內文的條目。"),
            verbatim(file.path),
            Words("Remove it from the sources.", "請把它從來源中移除。"),
        )
    draft.end(file.key, [kind.note(count) for kind, count in left_out.items()])


def _tasks(pages: Iterable[tuple[int, tuple[Place, Page]]]) -> Iterator[_Task]:
    task: _Task = []
    characters = 0
    for ordinal, (place, page) in pages:
        if characters >= _TASK_CHARACTERS or len(task) == _TASK_PAGES:
            yield task
            task, characters = [], 0
        task.append((ordinal, (place, page)))
        characters += len(page.text) if isinstance(page, Article) else 0
    if task:
        yield task


def _encoded(key: str, task: _Task) -> list[tuple[Place, list[Row] | LeftOut]]:
    return [(place, _rows(page, entries.Origin(key, ordinal))) for ordinal, (place, page) in task]


def _rows(page: Page, origin: entries.Origin) -> list[Row] | LeftOut:
    if isinstance(page, LeftOut):
        return page
    wordings = Wordings()
    passages = article_passages(page, wordings)
    if not passages:
        return LeftOut.NO_TEXT
    return entries.encode(passages, article_terms(passages, wordings), origin)

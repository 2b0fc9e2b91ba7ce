"""Adds Wikipedia files to a draft. This process reads and writes; workers do what is between."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import islice

from pipeline.corpus.wikipedia.article import Article
from pipeline.corpus.wikipedia.files import read_articles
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
_WITHOUT_TEXT = Words("articles without text", "沒有內文的條目")
_TASK_CHARACTERS = 60_000
_TASK_ARTICLES = 500

_Task = list[tuple[int, Article]]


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
    left_out: Counter[Words] = Counter()
    done = draft.begin(file)
    yield 0
    with file.path.open("rb") as stream:
        articles = enumerate(read_articles(file.path, stream, left_out))
        tasks = _tasks(islice(articles, done, None))
        for documents in share_out(partial(_rows, file.key), tasks):
            for rows in documents:
                draft.add(file.key, rows)
            yield stream.tell()
    if not draft.files[file.key].documents:
        raise InputError(
            Words("It has no article with any text.", "裡面沒有任何有內文的條目。"),
            verbatim(file.path),
            Words("Remove it from the sources.", "請把它從來源中移除。"),
        )
    left_out[_WITHOUT_TEXT] = draft.without_text(file.key)
    notes = [
        Words(f"left out {kind}: {count:,}", f"已略過{kind.chinese}：{count:,}")
        for kind, count in left_out.items()
        if count
    ]
    draft.end(file.key, notes)


def _tasks(articles: Iterable[tuple[int, Article]]) -> Iterator[_Task]:
    task: _Task = []
    characters = 0
    for numbered in articles:
        if characters >= _TASK_CHARACTERS or len(task) == _TASK_ARTICLES:
            yield task
            task, characters = [], 0
        task.append(numbered)
        characters += len(numbered[1].text)
    if task:
        yield task


def _rows(key: str, task: _Task) -> list[list[Row]]:
    found = []
    for ordinal, article in task:
        wordings = Wordings()
        passages = article_passages(article, wordings)
        terms = article_terms(passages, wordings)
        found.append(entries.encode(passages, terms, entries.Origin(key, ordinal)))
    return found

"""Articles that come as records: from JSON, CirrusSearch dumps and Parquet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from pipeline.corpus.wikipedia.article import Article, LeftOut, Page, article_url
from pipeline.documents.places import at, row_place
from pipeline.errors import InputError
from pipeline.words import NOTHING, Words

_COLUMNS = ("id", "url", "title", "text")
_ROWS_AT_ONCE = 200
_BUFFER_BYTES = 1 << 20
# A redirect much longer than the title names a part of the subject, not the subject.
_LONGER_TITLE = 2


def pages_of(path: Path, records: Iterable[tuple[Words, Any]]) -> Iterator[Page]:
    """CirrusSearch writes two records for a page: `{"index": {"_id": …}}`, then its fields."""
    action = None
    for place, record in records:
        match record:
            case {"index": dict(next_action)} if len(record) == 1:
                action = next_action
                continue
            case {"namespace": int(namespace)} if namespace != 0:
                yield LeftOut.OTHER_NAMESPACE
            case {"namespace": 0, "title": str()} if "text" not in record:
                yield LeftOut.REDIRECT
            case {"title": str(), "text": str()} if action is not None:
                yield _cirrus_page(action, record)
            case _:
                yield _article(path, place, record)
        action = None


def parquet_records(file: IO[bytes]) -> Iterator[tuple[Words, Any]]:
    """A few rows in memory at a time, however large the file's row groups are."""
    from pyarrow import ArrowException, parquet

    try:
        table = parquet.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        columns = [name for name in _COLUMNS if name in table.schema_arrow.names]
        batches = table.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            if "text" in row and row["text"] is None:  # An empty cell is an empty article.
                row["text"] = ""
            yield row_place("", number), row
    except ArrowException as error:
        raise OSError(error) from None


def _cirrus_page(action: dict[str, Any], page: dict[str, Any]) -> Article:
    title, redirects = page["title"], page.get("redirect")
    others = []
    for redirect in redirects if isinstance(redirects, list) else ():
        match redirect:
            case {"namespace": 0, "title": str(other)} if len(other) <= len(title) + _LONGER_TITLE:
                others.append(other)
    language = str(page.get("wiki", "zhwiki")).removesuffix("wiki").replace("_", "-")
    url = article_url(title, f"https://{language}.wikipedia.org/wiki/")
    page_id = str(page.get("page_id") or action.get("_id") or title)
    return Article(page_id, title, url, page["text"], other_titles=tuple(others))


def _article(path: Path, place: Words, record: Any) -> Article:
    fields = record if isinstance(record, dict) else {}
    names = [fields.get(name) for name in ("id", "title", "url")]
    if isinstance(fields.get("text"), str) and all(
        isinstance(name, str | int | None) for name in names
    ):
        given_id, title, url = ("" if name is None else str(name).strip() for name in names)
        if given_id or title:
            return Article(given_id or title, title, url, fields["text"])
    hint = Words("Give lessons as textbooks.", "課文請以課本的方式提供。", ("textbooks",))
    raise InputError(
        Words(
            'An article needs "text" and an "id" or "title", as strings.',
            '條目需要 "text"，以及 "id" 或 "title"，而且都是字串。',
        ),
        at(path, place),
        hint if "paragraphs" in fields else NOTHING,
    )

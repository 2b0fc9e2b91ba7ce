"""Look articles up, and add them to a file of articles."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from pipeline.corpus.wikipedia.article import Article
from pipeline.corpus.wikipedia.files import read_articles
from pipeline.documents.encodings import read_text
from pipeline.errors import InputError
from pipeline.files import json_lines, write_text
from pipeline.progress import Progress
from pipeline.words import NOTHING, Words, verbatim

if TYPE_CHECKING:
    from pipeline.corpus.wikipedia.online import WikipediaClient

_log = logging.getLogger(__name__)


def look_up(
    client: WikipediaClient, titles: Sequence[str], topics: Sequence[str], progress: Progress
) -> list[Article]:
    """Each title's article and each topic's best match, once."""
    wanted = [(title, True) for title in titles] + [(topic, False) for topic in topics]
    found, missing = {}, []
    if not client.is_identified:
        _log.info(
            Words(
                "Without an e-mail or web address, Wikimedia allows ten requests a minute.",
                "沒有提供電子郵件或網址時，維基媒體每分鐘只允許十次查詢。",
                ("contact",),
            )
        )
    for subject, is_title in progress(wanted, NOTHING):
        title = subject if is_title else client.search(subject)
        article = client.article(title) if title else None
        if article and article.text:
            found[article.id] = article
        else:
            missing.append(subject)
    if names := "、".join(missing):
        _log.warning(Words(f"No article for: {names}", f"找不到這些條目：{names}"))
    if not found:
        raise InputError(
            Words("Wikipedia has no article for any of these.", "維基百科沒有這些條目。"),
            remedy=Words("Check the titles.", "請檢查條目的名稱。"),
        )
    return list(found.values())


def articles_in(file: Path) -> set[str]:
    """Their ids. A file that articles cannot be added to is refused."""
    if file.suffix.lower() != ".jsonl" or file.is_dir():
        raise InputError(
            Words("Articles are written as JSON Lines.", "條目會寫成 JSON Lines。"),
            verbatim(file),
            Words("End the name in .jsonl.", "副檔名請用 .jsonl。", ("output",)),
        )
    if not file.exists() or not file.stat().st_size:
        return set()
    return {article.id for article in read_articles(file)}


def add_articles(file: Path, articles: Sequence[Article]) -> int:
    """How many were new. The file is read under a lock, as another run may be adding to it."""
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_name(f".{file.name}.lock")):
        known = articles_in(file)
        if new := [_record(article) for article in articles if article.id not in known]:
            before = read_text(file)[0].rstrip("\n") + "\n" if known else ""
            write_text(file, before + "".join(json_lines(new)))
    return len(new)


def _record(article: Article) -> dict[str, str]:
    return {"id": article.id, "title": article.title, "url": article.url, "text": article.text}

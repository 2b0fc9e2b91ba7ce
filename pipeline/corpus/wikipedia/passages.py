"""Wikipedia files to passages."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from pipeline.corpus.wikipedia.article import Article
from pipeline.corpus.wikipedia.files import read_articles
from pipeline.corpus.wikipedia.variants import resolve_variants
from pipeline.errors import InputError
from pipeline.records import Passage, Source
from pipeline.text.folding import sentences
from pipeline.words import Words, verbatim

LONGEST_PASSAGE = 400

_FILE_NAME = re.compile(
    r"(?:wiki_\d+|.+\.(?:jsonl|ndjson|xml(?:-p\d+p\d+)?))(?:\.bz2|\.gz)?", re.IGNORECASE
)
# What is left of a bracket whose templates were dropped: （）, （，意為…）, （英語：）.
_EMPTY_BRACKETS = re.compile(r"（(?:[\s，,；;、]|\w{1,6}[：:])*）|\((?<![!-~]\()[\s,;]*\)")
_LEADING_COMMA = re.compile(r"（[\s，,；;、]+")
_WORD = re.compile(r"\w")


def is_wikipedia_file(path: Path) -> bool:
    """Whether a file that was found in a folder is worth reading, by its name."""
    return _FILE_NAME.fullmatch(path.name) is not None


def read_wikipedia(path: Path, note: Callable[[Words], None]) -> Iterator[list[Passage]]:
    """The passages of each article in turn. `note` is told what was left out."""
    read = empty = 0
    for article in read_articles(path, note):
        if passages := article_passages(article):
            read += 1
            yield passages
        else:
            empty += 1
    if not read:
        raise InputError(
            Words("It has no article with any text.", "裡面沒有任何有內文的條目。"),
            verbatim(path),
            Words("Remove it from the sources.", "請把它從來源中移除。"),
        )
    if empty:
        note(
            Words(f"left out articles without text: {empty:,}", f"已略過沒有內文的條目：{empty:,}")
        )


def article_passages(article: Article) -> list[Passage]:
    title, text = resolve_variants(article.title), resolve_variants(article.text)
    text = _LEADING_COMMA.sub("（", _EMPTY_BRACKETS.sub("", text))
    lines = (line.strip() for line in text.splitlines())
    # WikiExtractor repeats the title as a first line.
    paragraphs = (line for line in lines if line != title and _WORD.search(line))
    pieces = (piece for paragraph in paragraphs for piece in _cut(paragraph))
    return [
        Passage(Source.WIKIPEDIA, article.id, piece, number, title, url=article.url)
        for number, piece in enumerate(pieces)
    ]


def _cut(paragraph: str) -> Iterator[str]:
    """Pieces of about equal length, so that no short tail is left without its context."""
    if len(paragraph) <= LONGEST_PASSAGE:
        yield paragraph
        return
    aim = len(paragraph) / -(-len(paragraph) // LONGEST_PASSAGE)
    piece = ""
    for sentence in sentences(paragraph):
        for start in range(0, len(sentence), LONGEST_PASSAGE):
            more = sentence[start : start + LONGEST_PASSAGE]
            if len(piece) >= aim or len(piece) + len(more) > LONGEST_PASSAGE:
                yield from filter(None, [piece.strip()])
                piece = ""
            piece += more
    yield from filter(None, [piece.strip()])

"""An article to passages."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pipeline.corpus.wikipedia.article import Article
from pipeline.corpus.wikipedia.variants import Wordings
from pipeline.corpus.wikipedia.wikitext.page import plain_text
from pipeline.records import Passage, Source
from pipeline.text.folding import sentences

LONGEST_PASSAGE = 400
READING = 2
"""Raise it when articles give other passages or terms: a build then reads each named file again."""

# What is left of a bracket whose templates were dropped: （）, （，意為…）, （英語：）.
_EMPTY_BRACKETS = re.compile(r"（(?:[\s，,；;、]|\w{1,6}[：:])*）|\((?<![!-~]\()[\s,;]*\)")
_LEADING_COMMA = re.compile(r"（[\s，,；;、]+")
_WORD = re.compile(r"\w")


def article_passages(article: Article, wordings: Wordings) -> list[Passage]:
    """`wordings` learns the article's words for other regions."""
    title = wordings.resolve(article.title)
    wordings.remember([title, *article.other_titles])
    if article.is_wikitext:
        text = plain_text(article.text, title, wordings)
    else:
        text = wordings.resolve(article.text)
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

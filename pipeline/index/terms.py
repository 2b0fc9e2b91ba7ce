"""The terms that a text is indexed and searched by."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from pipeline.records import Passage, Source
from pipeline.text.folding import fold, grams

_WORD = re.compile(r"\w")
_PUNCTUATION = "，。、；：？！（）「」《》“”…"
# Lucene refuses more than 1,024 terms; a query's time grows with the rows that hold its terms.
_MOST_TERMS = 512
_MOST_POSTINGS = 300_000
_FEWEST_TERMS = 3


def passage_terms(passage: Passage) -> str:
    """The passage's terms, with spaces between."""
    if passage.source is Source.WIKIPEDIA:
        # An article's later paragraphs seldom repeat its subject's name.
        return _words(f"{passage.title}。{passage.text}")
    return " ".join(query_terms(passage.source, passage.text))


def query_terms(source: Source, text: str) -> list[str]:
    """Words for Wikipedia, which is large; characters and their pairs as well for textbooks."""
    if source is Source.WIKIPEDIA:
        return list(filter(_WORD.search, _words(text).split()))
    import rjieba

    folded = fold(text)
    # Shorter words and Latin ones are among the grams already.
    long_words = [word for word in rjieba.cut(folded) if len(word) > 2 and not word.isascii()]
    return grams(folded) + long_words


def rarest(terms: Sequence[str], frequencies: Mapping[str, int]) -> list[str]:
    """The terms worth their time: all that occur in a small index, the rarer in a large one."""
    counts = Counter(term for term in terms if frequencies[term])
    kept: list[str] = []
    postings = 0
    for rank, term in enumerate(sorted(counts, key=frequencies.__getitem__)[:_MOST_TERMS]):
        postings += frequencies[term]
        if postings > _MOST_POSTINGS and rank >= _FEWEST_TERMS:
            break
        kept += [term] * counts[term]
    return kept


def _words(text: str) -> str:
    """Spaced words, without punctuation."""
    import rjieba

    for mark in _PUNCTUATION:
        text = text.replace(mark, ",")
    # This mode adds the words inside long ones, so that 民国 finds 中华民国.
    return " ".join(rjieba.cut_for_search(fold(text))).replace(",", "")

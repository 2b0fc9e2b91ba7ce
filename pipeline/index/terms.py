"""The terms that a text is indexed and searched by."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from pipeline.records import Passage, Source
from pipeline.text.folding import fold, grams

_WORD = re.compile(r"\w")
_PUNCTUATION = "，。、；：？！（）「」《》“”…"
# Lucene refuses more than 1,024 terms; a query's time grows with the rows that hold its terms.
_MOST_TERMS = 512
_MOST_POSTINGS = 300_000
_FEWEST_TERMS = 3


def lesson_terms(passages: Iterable[Passage]) -> Iterator[str]:
    """Each passage's terms, with spaces between."""
    return (" ".join(query_terms(Source.TEXTBOOK, passage.text)) for passage in passages)


def article_terms(passages: Iterable[Passage], wordings: Iterable[Sequence[str]]) -> Iterator[str]:
    """As for a lesson. A passage with one of a group of `wordings` gets the others' terms too."""
    folded_groups = (dict.fromkeys(map(_folded, group)) for group in wordings)
    groups = [{word: _words(word) for word in group} for group in folded_groups if len(group) > 1]
    for passage in passages:
        # An article's later paragraphs seldom repeat its subject's name.
        text = _folded(f"{passage.title}。{passage.text}")
        used = (group for group in groups if any(word in text for word in group))
        others = (terms for group in used for word, terms in group.items() if word not in text)
        yield " ".join([_words(text), *dict.fromkeys(others)])


def query_terms(source: Source, text: str) -> list[str]:
    """Words for Wikipedia, which is large; characters and their pairs as well for textbooks."""
    if source is Source.WIKIPEDIA:
        return _with_other_names(_folded(text))
    import rjieba

    folded = fold(text)
    # Shorter words and Latin ones are among the grams already.
    long_words = [word for word in rjieba.cut(folded) if len(word) > 2 and not word.isascii()]
    return grams(folded) + long_words


def rarest(terms: Sequence[str], rows: int, frequency: Callable[[str], int]) -> list[str]:
    """The terms worth their time: all in an index of few `rows`, the rarer in a large one."""
    distinct = set(terms)
    # Counting costs as much as searching, and is spared where no count could pass a limit.
    # Characters stand for terms here, because Lucene cuts a very long term into several.
    if sum(map(len, distinct)) <= _MOST_TERMS and len(distinct) * rows <= _MOST_POSTINGS:
        return list(terms)
    frequencies = {term: frequency(term) for term in distinct}
    counts = Counter(term for term in terms if frequencies[term])
    kept: list[str] = []
    postings = 0
    for rank, term in enumerate(sorted(counts, key=frequencies.__getitem__)[:_MOST_TERMS]):
        postings += frequencies[term]
        if postings > _MOST_POSTINGS and rank >= _FEWEST_TERMS:
            break
        kept += [term] * counts[term]
    return kept


def _with_other_names(folded: str) -> list[str]:
    """Most articles give a place one region's name, and nothing in them tells of the other."""
    import rjieba

    from pipeline.corpus.wikipedia.places import other_names

    words = _words(folded).split()
    # Two characters may be a piece of another word, as 查德 is of 理查德.
    names = [
        other for name, other in other_names(folded) if len(name) > 2 or name in rjieba.cut(folded)
    ]
    added = dict.fromkeys(
        word for name in names for word in _words(name).split() if word not in words
    )
    return list(filter(_WORD.search, [*words, *added]))


def _folded(text: str) -> str:
    for mark in _PUNCTUATION:
        text = text.replace(mark, ",")
    return fold(text)


def _words(folded: str) -> str:
    """Spaced words, without punctuation."""
    import rjieba

    # This mode adds the words inside long ones, so that 民国 finds 中华民国.
    return " ".join(rjieba.cut_for_search(folded)).replace(",", "")

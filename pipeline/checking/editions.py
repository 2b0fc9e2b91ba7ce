"""Align two editions of a book, sentence by sentence."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain

from pipeline.checking.records import Change, Sentence
from pipeline.checking.spelling import essence, likeness
from pipeline.records import Passage
from pipeline.text.folding import grams, sentences

# Below this, two sentences share little more than their subject.
_LEAST_LIKENESS = 0.25
_COMPARED = 20


def sentences_of(passage: Passage) -> list[Sentence]:
    return [Sentence(text, passage) for text in map(str.strip, sentences(passage.text)) if text]


class _Edition:
    """A book as one run of words, so that it does not matter where sentences are cut."""

    def __init__(self, paragraphs: Iterable[Passage]) -> None:
        spelt = ((one, essence(one.text)) for p in paragraphs for one in sentences_of(p))
        kept = [(one, words) for one, words in spelt if words]
        self.sentences = [one for one, _ in kept]
        self.words = [words for _, words in kept]
        self.whole = frozenset(self.words)
        self.text = "".join(self.words)
        self._ends = list(accumulate(map(len, self.words)))

    def holding(self, words: str) -> Iterator[list[str]]:
        """For each place where the words stand, the sentences that they touch."""
        start = self.text.find(words)
        while start >= 0:
            first = bisect_right(self._ends, start)
            yield self.words[first : bisect_left(self._ends, start + len(words)) + 1]
            start = self.text.find(words, start + 1)


class Editions:
    """Text that only moved, or changed its script, width or punctuation, is no change."""

    def __init__(self, old: Iterable[Passage], new: Iterable[Passage]) -> None:
        self._old, self._new = _Edition(old), _Edition(new)
        self._changes: dict[Sentence, Change | None] = {}

    def change_of(self, sentence: Sentence) -> Change | None:
        """What became of a sentence of the old edition; None if it still stands."""
        if sentence not in self._changes:
            words = essence(sentence.text)
            kept = _stands(words, self._old, self._new)
            self._changes[sentence] = None if kept else Change(sentence, self._successor(words))
        return self._changes[sentence]

    def is_new(self, sentence: Sentence) -> bool:
        """Whether a sentence of the new edition is not in the old."""
        return not _stands(essence(sentence.text), self._new, self._old)

    def _successor(self, words: str) -> Sentence | None:
        """The likest of the new sentences, with its neighbours if the old one was split."""
        terms, new = set(grams(words)), self._new

        def alike(start: int, end: int) -> float:
            return likeness(terms, set(grams("".join(new.words[start:end]))))

        met = Counter(chain.from_iterable(self._fresh.get(term, ()) for term in sorted(terms)))
        runs = [
            (start, end)
            for at, _ in met.most_common(_COMPARED)
            for start, end in ((at, at + 1), (at, at + 2), (at - 1, at + 1), (at - 1, at + 2))
            if start >= 0 and end <= len(new.words) and self._is_one_fresh_run(start, end)
        ]
        best = max(runs, key=lambda run: alike(*run), default=None)
        if best is None or alike(*best) < _LEAST_LIKENESS:
            return None
        run = new.sentences[best[0] : best[1]]
        return Sentence("".join(one.text for one in run), run[0].passage)

    def _is_one_fresh_run(self, start: int, end: int) -> bool:
        new = self._new
        together = new.sentences[start].passage is new.sentences[end - 1].passage
        return together and self._old.whole.isdisjoint(new.words[start:end])

    @cached_property
    def _fresh(self) -> dict[str, list[int]]:
        """The sentences that only the new edition has, under each of their character pairs."""
        filed = defaultdict(list)
        for at, words in enumerate(self._new.words):
            if words not in self._old.whole:
                for term in set(grams(words)):
                    if len(term) > 1:
                        filed[term].append(at)
        return filed


def _stands(words: str, own: _Edition, other: _Edition) -> bool:
    """Whether the other edition has these words, in sentences to which nothing was added."""
    if not words or words in other.whole:
        return True
    return any(
        all(one in own.whole or one in own.text for one in touched)
        for touched in other.holding(words)
    )

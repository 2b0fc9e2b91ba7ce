"""Align two editions of a book, sentence by sentence."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import accumulate, chain, product

from pipeline.checking.records import Sentence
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
        before, after = _Edition(old), _Edition(new)
        self.forward, self.backward = Alignment(before, after), Alignment(after, before)


class Alignment:
    """From the sentences of one edition to those of the other. Each is aligned when asked for."""

    def __init__(self, own: _Edition, other: _Edition) -> None:
        self._own, self._other = own, other
        self.differs = cache(self._differs)
        self.counterpart = cache(self._counterpart)

    def _differs(self, sentence: Sentence) -> bool:
        """False if the other edition has its words, in sentences to which nothing was added."""
        words, own = essence(sentence.text), self._own
        if not words or words in self._other.whole:
            return False
        return not any(
            all(one in own.whole or one in own.text for one in touched)
            for touched in self._other.holding(words)
        )

    def _counterpart(self, sentence: Sentence) -> Sentence | None:
        """The likest that only the other edition has, with its neighbours if this one was split."""
        terms, other = set(grams(essence(sentence.text))), self._other

        def alike(run: slice) -> float:
            return likeness(terms, set(grams("".join(other.words[run]))))

        met = Counter(chain.from_iterable(self._unmatched.get(term, ()) for term in sorted(terms)))
        runs = (
            slice(max(at - before, 0), at + 1 + after)
            for at, _ in met.most_common(_COMPARED)
            for before, after in product((0, 1), repeat=2)
        )
        best = max(filter(self._is_unmatched_run, runs), key=alike, default=None)
        if best is None or alike(best) < _LEAST_LIKENESS:
            return None
        run = other.sentences[best]
        return Sentence("".join(one.text for one in run), run[0].passage)

    def _is_unmatched_run(self, run: slice) -> bool:
        found = self._other.sentences[run]
        together = found[0].passage is found[-1].passage
        return together and self._own.whole.isdisjoint(self._other.words[run])

    @cached_property
    def _unmatched(self) -> dict[str, list[int]]:
        """The sentences that only the other edition has, under each of their character pairs."""
        filed = defaultdict(list)
        for at, words in enumerate(self._other.words):
            if words not in self._own.whole:
                for term in set(grams(words)):
                    if len(term) > 1:
                        filed[term].append(at)
        return filed

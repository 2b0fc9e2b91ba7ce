"""The inputs of a linear model of which words go together in what is true, and in what is false.

A true statement and its false twin are equally like every precedent. This weighs the words in
which they differ.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pipeline.text.overlap import terms_of

SLOTS = 1 << 21
_PAIR_WEIGHT = 1.5


def associations(topic: str, claim: str) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """Slots and their values: the claim's terms, and each pair of its words and the topic's."""
    terms, words = _codes(terms_of(claim)), _words(claim)
    products = (_words(topic) if topic else words)[:, None] * words[None, :]
    # The middle bits of a product depend on all the bits of both factors.
    pairs = np.unique((products >> np.uint64(20)) % SLOTS)
    # The added counts keep a text of few words from speaking too loudly.
    values = [1 / math.sqrt(len(terms) + 5), _PAIR_WEIGHT / math.sqrt(len(pairs) + 20)]
    slots = np.concatenate([terms % SLOTS, pairs]).astype(np.int32)
    return slots, np.repeat(np.array(values, np.float32), [len(terms), len(pairs)])


def _words(text: str) -> NDArray[np.uint64]:
    return _codes(term for term in terms_of(text) if len(term) > 1)


def _codes(terms: Iterable[str]) -> NDArray[np.uint64]:
    return np.array(term_codes(terms), np.uint64)


def term_codes(terms: Iterable[str]) -> list[int]:
    """Numbers stand for the terms, so that the file needs no vocabulary to be parsed."""
    return sorted({zlib.crc32(term.encode()) for term in terms})

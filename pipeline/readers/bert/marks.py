"""Marks that tell the network where evidence, stem and candidates share their words."""

from __future__ import annotations

from collections.abc import Iterator

# Each token carries a mark for the longest run (0 to 3 tokens) that it shares with the other
# texts. BERT can learn word overlap unaided, but not from a few thousand questions.
_RUNS = 3
_STEM_MARKS = _RUNS + 1
_CANDIDATE_MARKS = 2 * (_RUNS + 1)
_VERBATIM = _RUNS + 1
MARK_COUNT = _CANDIDATE_MARKS + (_VERBATIM + 1) * _RUNS


def context_marks(evidence: list[int], stem: list[int]) -> list[int]:
    """For [CLS] evidence [SEP] stem [SEP]."""
    of_stem = [_STEM_MARKS + run for run in (*_shared(stem, _runs(evidence)), 0)]
    return [0, *_shared(evidence, _runs(stem)), 0, *of_stem]


def candidate_marks(
    evidence: list[int], stem: list[int], candidates: list[list[int]]
) -> Iterator[list[int]]:
    """For each candidate with its [SEP]."""
    in_evidence, in_stem = _runs(evidence), _runs(stem)
    for candidate in candidates:
        supported = [*_shared(candidate, in_evidence), 0]
        if _occurs(candidate, evidence):
            supported = [_VERBATIM] * len(supported)
        repeated = [*_shared(candidate, in_stem), 0]
        yield [
            _CANDIDATE_MARKS + support * _RUNS + min(repeat, _RUNS - 1)
            for support, repeat in zip(supported, repeated, strict=True)
        ]


def _runs(tokens: list[int]) -> set[tuple[int, ...]]:
    return {
        tuple(tokens[start : start + length])
        for length in range(1, _RUNS + 1)
        for start in range(len(tokens) - length + 1)
    }


def _shared(tokens: list[int], runs: set[tuple[int, ...]]) -> list[int]:
    longest = [0] * len(tokens)
    for length in range(1, _RUNS + 1):
        for start in range(len(tokens) - length + 1):
            if tuple(tokens[start : start + length]) in runs:
                longest[start : start + length] = [length] * length
    return longest


def _occurs(part: list[int], whole: list[int]) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))

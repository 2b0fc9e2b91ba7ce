"""The chance that a key is wrong, by Bayes' rule from an answer that was made without it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from statistics import fmean

from pipeline.records import LETTERS, Answer, Basis, Item, Question, QuestionType, Rule
from pipeline.text.folding import bare

WRONG_KEYS = 0.03
"""The share of keys that are taken to be wrong before the book is read."""
LIKELY = 0.5
# Memory may bring a question forward, but only evidence can make its key likely to be wrong.
_MOST_FROM_MEMORY = 0.45
# No answer is so sure that nothing could outweigh it.
_LEAST_CHANCE = 1e-4


def posterior(prior: float, ratio: float) -> float:
    """The chance of a fault, after seeing what is `ratio` times as likely with it as without."""
    return prior * ratio / (prior * ratio + 1 - prior)


def odds(chance: float) -> float:
    chance = min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    return chance / (1 - chance)


def any_of(chances: Iterable[float]) -> float:
    """The chance of at least one of some independent faults."""
    return 1 - math.prod(1 - chance for chance in chances)


def chance_of_wrong_key(item: Item, answer: Answer, prior: float = WRONG_KEYS) -> float:
    if not (item.key and item.key.accepted):
        return 0.0
    chance = posterior(prior, _ratio(item, item.key.accepted, answer))
    return min(chance, _MOST_FROM_MEMORY) if answer.basis is Basis.GENERAL_KNOWLEDGE else chance


def disputes(item: Item, answer: Answer) -> bool:
    """Whether the evidence makes the key more likely wrong than right."""
    differs = answer.answer is not None and item.grade(answer.answer) is False
    return differs and chance_of_wrong_key(item, answer) >= LIKELY


def _ratio(item: Item, accepted: Sequence[str], answer: Answer) -> float:
    """How much likelier this key is if a slip made it than if it is right."""
    question = item.question
    if question.type is QuestionType.FILL_IN:
        return _ratio_for_blank(accepted, answer)
    if not answer.scores:
        return 1.0
    chances = _chances(question, answer)
    if question.type is QuestionType.MULTIPLE:
        # A slip adds or drops one letter, each as likely as any other.
        return min(
            fmean(odds(1 - p if letter in key else p) for letter, p in chances.items())
            for key in accepted
        )
    # A slip lands on any other option alike.
    right = math.fsum(chance for letter, chance in chances.items() if letter in accepted)
    return odds(1 - right) * len(accepted) / max(len(chances) - len(accepted), 1)


def _chances(question: Question, answer: Answer) -> dict[str, float]:
    letters = LETTERS if question.options else "TF"
    chances = dict(zip(letters, answer.scores, strict=False))
    if answer.rule is not Rule.LANGUAGE_MODEL:
        return chances
    # Its scores may be 1 and 0; only its confidence can have been calibrated.
    rivals = 1 if question.type is QuestionType.MULTIPLE else max(len(chances) - 1, 1)
    sure = max(answer.confidence, 1 / (rivals + 1))
    chosen = answer.answer or ""
    return {letter: sure if letter in chosen else (1 - sure) / rivals for letter in chances}


def _ratio_for_blank(accepted: Sequence[str], answer: Answer) -> float:
    """Only the answer's own chance is known, so all the rest is credited to the key."""
    if answer.answer is None:
        return 1.0
    sure, given = odds(max(answer.confidence, 0.5)), bare(answer.answer)
    # 濁水溪 and 濁水溪流域 are one answer, cut at different places; 5 and 15 are not.
    agrees = any(
        key == given or ((key in given or given in key) and _digits(key) == _digits(given))
        for key in map(bare, accepted)
    )
    return 1 / sure if agrees else sure


def _digits(text: str) -> str:
    return "".join(filter(str.isnumeric, text))

"""The examples that one meeting with a contrast group gives."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from pipeline.planning.plan import Plan, make_plan
from pipeline.readers.base import Prompt
from pipeline.records import LETTERS, Evidence, Passage, Question, QuestionType, Source, Verdict
from pipeline.text.folding import sentences
from pipeline.training.reader.examples import SILENT, Example, label
from pipeline.training.reader.groups import Group

_NOT_STATED_SHARE = 0.4
_WITHHELD_SHARE = 0.2
_DISTRACTED_SHARE = 0.4
# Claims that open alike can be asked as an unfinished sentence and its endings.
_UNFINISHED_SHARE = 0.5
_SHORTEST_STEM = 6

Prompter = Callable[[Plan, Sequence[Evidence]], Prompt]
Finder = Callable[[Plan, str], list[Evidence]]
"""What retrieval finds for a plan, less any passage that repeats the given text."""


def contrast(group: Group, prompt: Prompter, find: Finder, chance: random.Random) -> list[Example]:
    """Both editions go into one step, where all that the claim alone suggests cancels out."""
    stem, claims = group.question, (group.true_before, group.true_after, group.not_stated)
    opening = os.path.commonprefix(claims[:2])  # noqa: RUF071 - these are sentences, not paths
    if not stem and len(opening) >= _SHORTEST_STEM and chance.random() < _UNFINISHED_SHARE:
        endings = tuple(claim.removeprefix(opening) for claim in claims[:2])
        if all(endings):
            stem, claims = opening, endings  # type: ignore[assignment]
    which = chance.randrange(2)
    plan = make_plan(Question("", stem, claims, negated=False)) if stem else _plan(claims[which])
    others = find(plan, group.text)
    beside = others[:2] if chance.random() < _DISTRACTED_SHARE else []
    place = chance.randint(0, len(beside))

    def shown(plan: Plan, text: str) -> Prompt:
        own = Evidence(Passage(Source.GOLD, "", text), 1.0)
        return prompt(plan, [*beside[:place], own, *beside[place:]])

    examples = [
        _chosen(shown(plan, text), edition)
        if stem
        else label(shown(plan, text), "T" if edition == which else "F", stated=True)
        for edition, text in enumerate(group.editions)
    ]
    if len({tuple(cited.text for cited in one.prompt.evidence) for one in examples}) == 1:
        examples = [_unsettled(examples[0].prompt)]  # The edited sentence did not fit.
    if not stem and chance.random() < _NOT_STATED_SHARE:
        examples.append(_unsettled(shown(_plan(group.not_stated), chance.choice(group.editions))))
    rest = "".join(sentence for sentence in sentences(group.text) if sentence in group.editions[1])
    if (rest or others) and chance.random() < _WITHHELD_SHARE:
        examples.append(_unsettled(shown(plan, rest) if rest else prompt(plan, others[:2])))
    return examples


def _plan(claim: str) -> Plan:
    return make_plan(Question("", claim, type=QuestionType.TRUE_FALSE))


def _chosen(prompt: Prompt, edition: int) -> Example:
    verdicts = [SILENT] * len(prompt.candidates)
    verdicts[edition] = frozenset({Verdict.SUPPORTED})
    verdicts[1 - edition] = frozenset({Verdict.CONTRADICTED})
    return replace(label(prompt, LETTERS[edition]), verdicts=tuple(verdicts))


def _unsettled(prompt: Prompt) -> Example:
    count = len(prompt.candidates)
    return Example(prompt, (None,) * count, (SILENT,) * count, (), negated=False)

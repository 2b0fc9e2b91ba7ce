"""The names of all that the blend may weigh, each with its group."""

from __future__ import annotations

import math
from collections.abc import Mapping
from enum import Enum, auto

from pipeline.evidence import blanks, ranking

Features = dict[str, float]


class Group(Enum):
    NETWORK = auto()
    OVERLAP = auto()
    PRECEDENTS = auto()
    COMPUTED = auto()
    WORDING = auto()
    """The option's own words, whatever the evidence says."""
    SETTING = auto()
    """The question's form, and how likely its evidence is to bear on it."""


Declared = Mapping[str, Group]


def _declare(**names: str) -> dict[str, Group]:
    return {name: Group[group.upper()] for group, some in names.items() for name in some.split()}


CANDIDATE = _declare(
    network="choice covered_choice entailment covered_entailment supported contradicted "
    "standing above_gap",
    overlap="overlap own_overlap found proximity link verbatim rarest_missing scatter denied",
    precedents="precedent_held precedent_failed precedent_said precedent_reversed "
    "closest_held closest_failed closest_said closest_reversed association",
    computed="computed matched mismatched covered_computed covered_mismatched",
    wording="in_stem length denial absolute",
    setting="coverage bias",
)
ALL_OF_THE_ABOVE = _declare(
    network="joined_choice weakest_entailment entailment_lead weakest_supported",
    overlap="overlap_lead weakest_overlap",
    precedents="precedent_weakest precedent_lead",
    setting="bias",
)
NONE_OF_THE_ABOVE = _declare(network="best covered_best best_supported", setting="coverage bias")
SPEAKING = _declare(
    network="best_supported best_stated",
    overlap="stem_found best_link best_overlap",
    computed="computed",
    setting="coverage relevance bias",
)
SENTENCE = _declare(
    overlap="link stem claim pairs rivals stem_before verbatim passage_link passage_stem",
    setting="relevance likeliest wikipedia length",
)
BLANK = _declare(network="choice supported", overlap=" ".join(blanks.FEATURES), setting="bias")
CONFIDENCE = _declare(
    setting="lead silent_lead doubted_lead long_lead figure_lead several_lead statement_lead "
    "chance figure several bias"
)
RANKING = dict.fromkeys(ranking.FEATURES, Group.OVERLAP)

_FOR = (
    "choice covered_choice entailment covered_entailment supported standing above_gap "
    "joined_choice weakest_entailment weakest_supported "
    "overlap own_overlap found proximity link verbatim weakest_overlap "
    "precedent_held precedent_said precedent_reversed closest_held closest_said closest_reversed "
    "association precedent_weakest computed matched covered_computed"
)
_AGAINST = (
    "contradicted entailment_lead rarest_missing scatter overlap_lead "
    "precedent_failed closest_failed precedent_lead mismatched covered_mismatched"
)
BOUNDS = dict.fromkeys(_FOR.split(), (0.0, math.inf)) | dict.fromkeys(
    _AGAINST.split(), (-math.inf, 0.0)
)
"""Of the weights whose direction is known. A rare or redundant feature is otherwise often fitted
backwards, so that an option which is computed to be true would lose by it."""

"""All that is known about a question once it is read, as the features that selectors weigh."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from pipeline.evidence.blanks import Filling
from pipeline.evidence.computed import Operation, Reckoning
from pipeline.planning.plan import Form, Plan
from pipeline.readers.base import Prompt, Scores
from pipeline.selection.decision import softmax, to_logit
from pipeline.selection.features import Features
from pipeline.selection.overlap import overlap_features
from pipeline.selection.precedents import Precedents
from pipeline.text.overlap import Rarity, terms_of


@dataclass(frozen=True)
class Signs:
    rarity: Rarity
    precedents: Precedents
    prompt: Prompt
    scores: Scores
    reckonings: Sequence[Reckoning | None]
    """One for each ordinary candidate, as is each list of rows below."""
    fillings: Sequence[Filling] = ()

    @property
    def plan(self) -> Plan:
        return self.prompt.plan

    @cached_property
    def coverage(self) -> float:
        """The chance, by retrieval alone, that the evidence bears on the question at all."""
        relevance = {citation.passage: citation.relevance for citation in self.prompt.evidence}
        return min(1.0, sum(relevance.values()))

    @cached_property
    def verdicts(self) -> list[list[float]]:
        """The network's chances of supported, contradicted and not stated, if it gives them."""
        scores = self.scores
        places = self.plan.ordinary if scores.supported else []
        return [softmax([scores.supported[at], scores.contradicted[at], 0.0]) for at in places]

    @cached_property
    def read(self) -> list[Features]:
        """Rows from the evidence alone. Higher values mean that the candidate holds."""
        ordinary, scores, covered = self.plan.ordinary, self.scores, self.coverage
        mean = math.fsum(scores.choice[at] for at in ordinary) / len(ordinary)
        rows = overlap_features(self.rarity, self.prompt)
        for row, place, reckoning in zip(rows, ordinary, self.reckonings, strict=True):
            choice, entailment = scores.choice[place] - mean, scores.entailment[place]
            row |= {"choice": choice, "covered_choice": covered * choice, "entailment": entailment}
            row |= {"covered_entailment": covered * entailment, "coverage": covered, "bias": 1.0}
            row |= _computed(reckoning, covered)
        if self.plan.form in (Form.EACH_OPTION, Form.COMBINATION):
            for row, standing in zip(
                rows, _standings([r["entailment"] for r in rows]), strict=True
            ):
                row |= standing
        for row, (supported, contradicted, _) in zip(rows, self.verdicts, strict=False):
            row |= {"supported": to_logit(supported), "contradicted": to_logit(contradicted)}
        return rows

    @cached_property
    def recalled(self) -> list[Features]:
        """The same with precedents, which are looked up only if this is asked for."""
        found = self.precedents.features(self.plan.topic, self.plan.claims)
        return [row | more for row, more in zip(self.read, found, strict=True)]

    @cached_property
    def speaking(self) -> Features:
        """Signs that the evidence settles the question."""
        evidence = self.prompt.evidence
        stem = self.rarity.inquiry(self.plan.topic, self.plan.claims).stem
        row = {
            "coverage": to_logit(self.coverage),
            "relevance": max((citation.relevance for citation in evidence), default=0.0),
            "stem_found": max((stem.share_in(terms_of(c.text)) for c in evidence), default=0.0),
            "best_link": math.sqrt(max(row["link"] for row in self.read)),
            "best_overlap": max(row["overlap"] for row in self.read),
            "computed": max((r.sureness for r in self.reckonings if r and r.grounds), default=0.0),
            "bias": 1.0,
        }
        if self.verdicts:
            row["best_supported"] = to_logit(max(chances[0] for chances in self.verdicts))
            row["best_stated"] = -to_logit(min(chances[2] for chances in self.verdicts))
        return row

    def of_fillings(self) -> list[Features]:
        assert self.plan.form is Form.BLANK
        return [
            filling.features
            | {name: row.get(name, 0.0) for name in ("choice", "supported", "bias")}
            for filling, row in zip(self.fillings, self.read, strict=True)
        ]

    def of_all(self, rows: Sequence[Features]) -> Features:
        """Signs that every ordinary option holds."""

        def ranked(*added: str, less: str = "") -> list[float]:
            return sorted(sum(r.get(n, 0.0) for n in added) - r.get(less, 0.0) for r in rows)

        best = max(self.scores.choice[at] for at in self.plan.ordinary)
        entailments, overlaps = ranked("entailment"), ranked("overlap")
        recalled = ranked("precedent_held", "precedent_reversed", less="precedent_failed")
        return {
            "joined_choice": self.scores.choice[-1] - best,
            "weakest_entailment": entailments[0],
            "entailment_lead": entailments[-1] - entailments[-2:][0],
            "weakest_supported": ranked("supported")[0],
            "overlap_lead": overlaps[-1] - overlaps[-2:][0],
            "weakest_overlap": overlaps[0],
            "precedent_weakest": recalled[0],
            "precedent_lead": recalled[-1] - recalled[-2:][0],
            "bias": 1.0,
        }

    def of_none(self, rows: Sequence[Features], logits: Sequence[float]) -> Features:
        """Signs that none of these options is right, given the logit that each is."""
        best, sign = max(logits), -1 if self.plan.negated else 1
        return {
            "best": best,
            "covered_best": self.coverage * best,
            "best_supported": max(sign * row.get("supported", 0.0) for row in rows),
            "coverage": self.coverage,
            "bias": 1.0,
        }


def _standings(logits: Sequence[float]) -> list[Features]:
    """The network ranks a question's options better than it knows where to draw the line."""
    ranked = sorted(logits)
    gap, line = max(((b - a, a) for a, b in pairwise(ranked)), default=(0.0, 0.0))
    # The 1 keeps options that score alike, and may all be right, from being pulled apart.
    middle, spread = (ranked[0] + ranked[-1]) / 2, ranked[-1] - ranked[0] + 1
    return [
        {"standing": (one - middle) / spread, "above_gap": gap / spread * (1 if one > line else -1)}
        for one in logits
    ]


def _computed(reckoning: Reckoning | None, coverage: float) -> Features:
    """Where the book lacks the fact, a computation is likely to have taken a like one for it."""
    if reckoning is None:
        return {}
    sureness = reckoning.sureness
    if reckoning.operation is not Operation.MATCH:
        signed = sureness if reckoning.holds else -sureness
        return {"computed": signed, "covered_computed": coverage * signed}
    # A wrong number makes a claim false, but a right one does not make it true.
    if reckoning.holds:
        return {"matched": sureness}
    return {"mismatched": sureness, "covered_mismatched": coverage * sureness}

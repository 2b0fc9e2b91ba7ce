"""What the default selector knows about a question: scores, word overlap and precedents."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from pipeline.planning.plan import Form, Plan
from pipeline.readers.base import Prompt, Scores
from pipeline.selection.precedents import shipped_precedents
from pipeline.selection.proximity import Proximity
from pipeline.text.folding import fold
from pipeline.text.overlap import Inquiry, Wanted, sentence_terms, terms_of, weight_of

Features = dict[str, float]

# Wrong options are often a right one denied or made exclusive.
_DENIAL = re.compile("[不没无只]")


def coverage(prompt: Prompt) -> float:
    """The chance that the evidence bears on the question at all."""
    return min(1.0, sum(citation.relevance for citation in prompt.evidence))


def candidate_features(prompt: Prompt, scores: Scores) -> list[Features]:
    """A row for each ordinary candidate. Higher values mean that it holds."""
    plan = prompt.plan
    inquiry = Inquiry(plan.topic, plan.claims)
    covered, asked = coverage(prompt), terms_of(plan.topic)
    chances: defaultdict[str, float] = defaultdict(float)
    for citation in prompt.evidence:
        for term in terms_of(citation.text):
            chances[term] = min(1.0, chances[term] + citation.relevance)
    sentences = [
        (terms, inquiry.stem.share_in(terms) * math.sqrt(citation.relevance))
        for citation in prompt.evidence
        for terms in sentence_terms(citation.text)
    ]
    folded = [(fold(citation.text), citation.relevance) for citation in prompt.evidence]
    uses = Counter(term for claim in plan.claims for term in terms_of(claim))
    proximity = Proximity(asked - uses.keys(), (text for text, _ in folded))
    mean_choice = math.fsum(scores.choice[at] for at in plan.ordinary) / len(plan.ordinary)
    rows = []
    for place, claim, wanted in zip(plan.ordinary, plan.claims, inquiry.candidates, strict=True):
        terms = terms_of(claim)
        own = Wanted([term for term in terms - asked if uses[term] == 1] or terms)
        choice, spelled = scores.choice[place] - mean_choice, fold(claim)
        rows.append(
            {
                "choice": choice,
                "covered_choice": covered * choice,
                "entailment": scores.entailment[place],
                "overlap": wanted.expected_share(chances.__getitem__),
                "own_overlap": own.expected_share(chances.__getitem__),
                "found": math.log1p(wanted.expected_weight(chances.__getitem__)) / 3,
                "proximity": own.expected_share(proximity.of),
                "link": max((wanted.share_in(t) * stem for t, stem in sentences), default=0.0),
                "verbatim": min(1.0, sum(chance for text, chance in folded if spelled in text)),
                "in_stem": Wanted(terms).share_in(asked),
                "length": math.log1p(len(claim)),
                "denial": float(bool(_DENIAL.search(spelled))),
            }
        )
    # A statement is both the stem and the claim.
    precedents = shipped_precedents().features(plan.topic or plan.claims[0], plan.claims)
    rows = [row | recalled for row, recalled in zip(rows, precedents, strict=True)]
    if plan.form is Form.STATEMENT:
        # Statements are calibrated on derived ones, whose true half is the longer; real ones vary.
        del rows[0]["length"]
        rows[0] |= _signs_of_a_swap(terms_of(plan.claims[0]), prompt)
    return rows


def _signs_of_a_swap(claim: frozenset[str], prompt: Prompt) -> Features:
    """A false statement is usually a true one with a term from elsewhere."""
    wanted, passages = Wanted(claim), [terms_of(citation.text) for citation in prompt.evidence]
    best = max(passages, key=wanted.share_in, default=frozenset[str]())
    missing = (weight_of(term) for term in claim - best if len(term) == 1)
    return {
        "rarest_missing": max(missing, default=0.0) / 5,
        "scatter": wanted.share_in(best.union(*passages)) - wanted.share_in(best),
    }


def judgment_features(row: Features, covered: float) -> Features:
    """For judging one candidate without its rivals, so the softmax head has no say."""
    alone = {name: value for name, value in row.items() if "choice" not in name}
    return alone | {"coverage": covered, "bias": 1.0}


def all_features(plan: Plan, scores: Scores, rows: Sequence[Features]) -> Features:
    """Signs that every ordinary option holds."""
    best = max(scores.choice[at] for at in plan.ordinary)
    entailments = sorted(row["entailment"] for row in rows)
    overlaps = sorted(row["overlap"] for row in rows)
    recalled = sorted(
        row["precedent_held"] + row["precedent_reversed"] - row["precedent_failed"] for row in rows
    )
    return {
        "joined_choice": scores.choice[-1] - best,
        "weakest_entailment": entailments[0],
        "entailment_lead": entailments[-1] - entailments[-2:][0],
        "overlap_lead": overlaps[-1] - overlaps[-2:][0],
        "weakest_overlap": overlaps[0],
        "precedent_weakest": recalled[0],
        "precedent_lead": recalled[-1] - recalled[-2:][0],
        "bias": 1.0,
    }


def none_features(logits: Sequence[float], covered: float) -> Features:
    """Signs that no option is right. Low scores count only as far as there is evidence."""
    best = max(logits)
    return {"covered_best": covered * best, "coverage": covered, "bias": 1.0}

"""How each claim's words stand in the evidence, and what its own wording gives away."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from pipeline.planning.plan import Form
from pipeline.planning.statements import affirm
from pipeline.readers.base import Prompt
from pipeline.records import Citation
from pipeline.selection.features import Features
from pipeline.selection.proximity import Proximity
from pipeline.text.folding import fold, sentences
from pipeline.text.overlap import Rarity, sentence_terms, terms_of

# Wrong options are often a right one denied or made exclusive.
_DENIAL = re.compile("[不没无只]")
_ABSOLUTE = re.compile("只[要有能]|一定|完全|所有|任何|唯一|绝对|彻底|随意|永远|一律|就[能是可]")
_SAME_CLAIM = 0.8


def overlap_features(rarity: Rarity, prompt: Prompt) -> list[Features]:
    """A row for each ordinary candidate."""
    plan = prompt.plan
    inquiry, asked = rarity.inquiry(plan.topic, plan.claims), terms_of(plan.topic)
    chances: defaultdict[str, float] = defaultdict(float)
    for citation in prompt.evidence:
        for term in terms_of(citation.text):
            chances[term] = min(1.0, chances[term] + citation.relevance)
    told = [
        (terms, inquiry.stem.share_in(terms) * math.sqrt(citation.relevance))
        for citation in prompt.evidence
        for terms in sentence_terms(citation.text)
    ]
    folded = [(fold(citation.text), citation.relevance) for citation in prompt.evidence]
    uses = Counter(term for claim in plan.claims for term in terms_of(claim))
    anchors = {term: rarity.of(term) for term in asked - uses.keys()}
    proximity = Proximity(anchors, (text for text, _ in folded))
    rows = []
    for claim, wanted in zip(plan.claims, inquiry.candidates, strict=True):
        terms, spelled = terms_of(claim), fold(claim).rstrip("。.! ")
        own = rarity.wanted([term for term in terms - asked if uses[term] == 1] or terms)
        rows.append(
            {
                "overlap": wanted.expected_share(chances.__getitem__),
                "own_overlap": own.expected_share(chances.__getitem__),
                "found": math.log1p(wanted.expected_weight(chances.__getitem__)) / 3,
                "proximity": own.expected_share(proximity.of),
                "link": max((wanted.share_in(t) * stem for t, stem in told), default=0.0),
                "verbatim": min(1.0, sum(chance for text, chance in folded if spelled in text)),
                "in_stem": rarity.wanted(terms).share_in(asked),
                "length": math.log1p(len(claim)),
                "denial": float(bool(_DENIAL.search(spelled))),
                "absolute": float(bool(_ABSOLUTE.search(spelled))),
            }
        )
    if plan.form is Form.STATEMENT:
        # How long a true statement is depends only on who set the paper.
        del rows[0]["length"]
        rows[0] |= _signs_of_a_swap(rarity, plan.claims[0], prompt.evidence)
    return rows


def _signs_of_a_swap(rarity: Rarity, claim: str, evidence: Sequence[Citation]) -> Features:
    """A false statement is usually a true one with a term from elsewhere, or without its 不."""
    terms = terms_of(claim)
    wanted, passages = rarity.wanted(terms), [terms_of(citation.text) for citation in evidence]
    best = max(passages, key=wanted.share_in, default=frozenset[str]())
    missing = (rarity.of(term) for term in terms - best if len(term) == 1)
    flips = [
        flipped
        for citation in evidence
        for affirmed, flipped in map(affirm, sentences(citation.text))
        if wanted.share_in(terms_of(affirmed)) >= _SAME_CLAIM
    ]
    return {
        "rarest_missing": max(missing, default=0.0) / 5,
        "scatter": wanted.share_in(best.union(*passages)) - wanted.share_in(best),
        "denied": float(bool(flips) and all(flips)),
    }

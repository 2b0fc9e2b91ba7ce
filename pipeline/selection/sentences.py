"""Find the sentence of the evidence that bears on some claims."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pipeline.evidence.computed.reckoning import Ground
from pipeline.records import Source
from pipeline.selection.calibration import Weights, logit
from pipeline.selection.features import Features
from pipeline.selection.signs import Signs
from pipeline.text.folding import bare, sentences
from pipeline.text.overlap import terms_of


def sentence_features(signs: Signs, claims: Sequence[int]) -> list[tuple[Ground, Features]]:
    """`claims` are places among the ordinary candidates."""
    plan, prompt = signs.plan, signs.prompt
    texts = [plan.claims[at] for at in claims]
    inquiry, spelled = signs.rarity.inquiry(plan.topic, texts), list(map(bare, texts))
    pairs = signs.rarity.wanted(t for t in terms_of("，".join([plan.topic, *texts])) if len(t) > 1)
    every = signs.rarity.inquiry(plan.topic, plan.claims).candidates
    rivals = [wanted for at, wanted in enumerate(every) if at not in claims]
    seen = prompt.evidence_for(plan.ordinary[claims[0]]) if len(claims) == 1 else prompt.evidence
    rows = []
    for citation in seen:
        before, whole = 0.0, terms_of(citation.passage.text)
        of_passage = {
            "passage_link": inquiry.link(whole),
            "passage_stem": inquiry.stem_characters.share_in(whole),
            "relevance": math.log(max(citation.relevance, 1e-4)),
            "likeliest": citation.relevance,
            "wikipedia": float(citation.passage.source is Source.WIKIPEDIA),
        }
        for sentence in filter(None, map(str.strip, sentences(citation.text))):
            terms, plain = terms_of(sentence), bare(sentence)
            stem = inquiry.stem.share_in(terms)
            row = of_passage | {
                "link": inquiry.link(terms),
                "stem": stem,
                "claim": math.fsum(w.share_in(terms) for w in inquiry.candidates) / len(claims),
                "pairs": math.sqrt(pairs.share_in(terms)),
                # A sentence that lists every option decides among none.
                "rivals": math.fsum(w.share_in(terms) for w in rivals) / max(len(rivals), 1),
                "stem_before": before,
                "verbatim": sum(text in plain for text in spelled) / len(spelled),
                "length": math.log(len(sentence)),
            }
            rows.append(((citation.passage, sentence), row))
            before = stem
    return rows


def bearing_sentence(weights: Weights, signs: Signs, claims: Sequence[int]) -> Ground | None:
    if signs.fillings:
        filling = signs.fillings[claims[0]]
        return filling.passage, filling.sentence.strip()
    reckoning = signs.reckonings[claims[0]] if len(claims) == 1 else None
    if reckoning and reckoning.grounds and reckoning.is_sure:
        passage, sentence = reckoning.grounds[0]
        return passage, sentence.strip()
    rows = sentence_features(signs, claims)
    return max(rows, key=lambda row: logit(weights, row[1]))[0] if rows else None

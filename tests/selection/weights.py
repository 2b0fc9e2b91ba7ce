"""A calibration set by hand, so that a test of the selectors' logic outlives any refit."""

from dataclasses import replace

from pipeline.selection.calibration import UNADJUSTED, Calibration, Selectors

HOLDS = {"entailment": 1.0, "computed": 9.0, "mismatched": -9.0, "denied": -9.0}
SELECTORS = Selectors(
    choice={"choice": 1.0, "proximity": 3.0, "computed": 9.0},
    holds=HOLDS,
    several=HOLDS,
    statement=HOLDS,
    all_of_the_above={"weakest_entailment": 1.0},
    none_of_the_above={"covered_best": -1.0, "bias": -1.0},
)
SPEAKS = {"relevance": 20.0, "bias": -10.0}
HAND_SET = Calibration(
    reading=SELECTORS,
    recalling=replace(
        SELECTORS,
        choice={"choice": 1.0, "precedent_held": 9.0},
        several={"precedent_held": 9.0, "bias": -1.0},
        statement={"entailment": 1.0, "precedent_said": 9.0},
    ),
    ranking={"bm25": 5.0, "link": 5.0, "bias": -5.0},
    speaks=SPEAKS,
    speaks_of_statement=SPEAKS,
    sentence={"link": 1.0, "claim": 1.0},
    blank={"span": 1.0, "bias": 3.0},
    confidence=UNADJUSTED,
)

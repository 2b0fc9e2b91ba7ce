"""Put each error down to one cause."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from pipeline.evaluation.settings import Case, Evidence
from pipeline.evaluation.trials import Trial
from pipeline.evidence.gold import holds_gold
from pipeline.records import Source
from pipeline.selection.decision import Method
from pipeline.text.folding import bare, sentences


class Cause(StrEnum):
    NOT_RETRIEVED = "not_retrieved"
    CUT = "cut"
    NOT_INDEXED = "not_indexed"
    DISTRACTED = "distracted"
    MISREAD = "misread"
    WRONG_RULE = "wrong_rule"
    NO_GOLD = "no_gold"
    NOT_ANNOTATED = "not_annotated"
    ABSTAINED = "abstained"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Cause.NOT_RETRIEVED: "evidence not retrieved",
    Cause.CUT: "retrieved but cut",
    Cause.NOT_INDEXED: "gold evidence not in the index",
    Cause.DISTRACTED: "distracted by other evidence",
    Cause.MISREAD: "read wrongly even with gold",
    Cause.WRONG_RULE: "wrong rule",
    Cause.NO_GOLD: "no gold evidence exists",
    Cause.NOT_ANNOTATED: "evidence not annotated",
    Cause.ABSTAINED: "abstained",
}


@dataclass(frozen=True, slots=True)
class History:
    """All that happened to one question."""

    case: Case
    trials: Mapping[Evidence, Trial]
    relevant: tuple[str, ...]
    """The indexed textbook passages that hold its gold evidence."""

    def cause(self, evidence: Evidence, method: Method) -> Cause | None:
        """Retrieval is blamed only where the same method is right with gold evidence."""
        trial = self.trials[evidence]
        outcome = trial.outcomes[method]
        if outcome.right:
            return None
        if outcome.answer.answer is None:
            return Cause.ABSTAINED
        if not self.case.has_gold:
            return Cause.NOT_ANNOTATED if self.case.item.evidence is None else Cause.NO_GOLD
        with_gold = self.trials[Evidence.GOLD].outcomes[method]
        if not with_gold.right:
            return Cause.WRONG_RULE if with_gold.other_rule_is_right else Cause.MISREAD
        missed = self._missed(trial)
        if not missed:
            return Cause.WRONG_RULE if outcome.other_rule_is_right else Cause.DISTRACTED
        if any(holds_gold(text, missed) for text in trial.gold_hits):
            return Cause.CUT
        return Cause.NOT_RETRIEVED if self.relevant else Cause.NOT_INDEXED

    def _missed(self, trial: Trial) -> list[str]:
        """The gold sentences that the reader saw when it was given gold, and not in this trial."""
        seen = "".join(bare(citation.text) for citation in trial.seen)
        return [
            sentence
            for citation in self.trials[Evidence.GOLD].seen
            if citation.passage.source is Source.GOLD
            for sentence in sentences(citation.text)
            if bare(sentence) not in seen
        ]

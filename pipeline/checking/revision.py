"""Find the questions whose evidence a new edition changed or removed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pipeline.checking import marking
from pipeline.checking.editions import Editions, sentences_of
from pipeline.checking.records import Change, Finding, Quote, Remark, Sentence
from pipeline.evidence.sources import EvidenceSource
from pipeline.planning.plan import Form, Plan
from pipeline.records import Evidence
from pipeline.text.overlap import Rarity, Wanted, terms_of
from pipeline.words import Words

WRONG_KEYS_AFTER_A_CHANGE = 0.5
# The chances that an editor must reword a question, even if its key still holds.
_CHANGED, _REMOVED = 0.3, 0.7
_PASSAGES = 4
# A missed change costs an editor more than a needless look.
_NEARLY_BEST = 0.1
# Of a claim's terms, by weight: what its evidence must hold, and a further sentence must add.
_LEAST_SHARE, _LEAST_GAIN = 0.15, 0.08
_OLD, _NEW = Words("Old edition", "舊版"), Words("New edition", "新版")


@dataclass(frozen=True, slots=True)
class Revision:
    """It finds a question's sentences in the old edition by their words, with no second reading."""

    editions: Editions
    old_evidence: EvidenceSource
    rarity: Rarity

    def changes(self, plan: Plan, key: str | None, deciding: Sentence | None) -> list[Change]:
        """`key` is the key, or else the answer; `deciding` is its sentence in the new edition."""
        found = self.old_evidence.find(plan)
        rested_on = dict.fromkeys(
            sentence
            for at, claim in _claims(plan, key)
            for sentence in _evidence_for(self.rarity.wanted(terms_of(claim)), at, found)
        )
        forward, backward = self.editions.forward, self.editions.backward
        changed = {old: forward.counterpart(old) for old in rested_on if forward.differs(old)}
        if deciding and backward.differs(deciding):
            # A question may echo the new words and not the old.
            if (old := backward.counterpart(deciding)) and forward.differs(old):
                changed[old] = forward.counterpart(old) or deciding
            # A sentence that was written afresh is like no old one, but the answer has found it.
            changed = {old: new or deciding for old, new in changed.items()}
        return [Change(old, new) for old, new in changed.items()]


def about_the_changes(changes: Sequence[Change]) -> Iterator[Remark]:
    changed: list[Quote] = []
    removed: list[Quote] = []
    for change in changes:
        old, new = change.old, change.new
        if new:
            before, after = marking.edits(old.text, new.text)
            changed += Quote(_OLD, before, old.passage), Quote(_NEW, after, new.passage)
        else:
            removed.append(Quote(_OLD, marking.plain(old.text), old.passage))
    if changed:
        words = Words("The new edition changes its evidence.", "本題的依據在新版課本中改了。")
        yield Remark(Finding.EVIDENCE_CHANGED, words, tuple(changed), _CHANGED)
    if removed:
        words = Words("The new edition no longer has its evidence.", "新版課本已刪除本題的依據。")
        yield Remark(Finding.EVIDENCE_REMOVED, words, tuple(removed), _REMOVED)


def _claims(plan: Plan, key: str | None) -> list[tuple[int, str]]:
    """What the question asserts, each with its place among the plan's claims."""
    if plan.form is Form.BLANK:
        return [(0, f"{plan.stem}，{key or ''}")]
    places = plan.ordinary
    # A plain choice rests on its key; any other question on each of its claims.
    if key and plan.form in (Form.CHOICE, Form.ORDER) and not plan.negated:
        places = plan.holding(key) or places
    return [(plan.ordinary.index(at), f"{plan.topic}，{plan.candidates[at]}") for at in places]


def _evidence_for(wanted: Wanted, claim: int, found: Sequence[Evidence]) -> list[Sentence]:
    """A book may say a thing twice, so each paragraph that fits nearly best has its say."""
    likeliest = sorted(found, key=lambda one: -one.chance_for(claim))[:_PASSAGES]
    covers = [(one.chance_for(claim), *_cover(wanted, one)) for one in likeliest]
    best = max((chance * share**2 for chance, share, _ in covers), default=0.0)
    return [
        sentence
        for chance, share, cover in covers
        if share >= _LEAST_SHARE and chance * share**2 >= _NEARLY_BEST * best
        for sentence in cover
    ]


def _cover(wanted: Wanted, evidence: Evidence) -> tuple[float, list[Sentence]]:
    """Sentences are taken, best first, for as long as each adds enough of what is wanted."""
    left, taken = sentences_of(evidence.passage), []
    held: frozenset[str] = frozenset()
    while left:
        best = max(left, key=lambda one: wanted.share_in(held | terms_of(one.text)))
        if wanted.share_in(terms_of(best.text) - held) < _LEAST_GAIN:
            break
        held |= terms_of(best.text)
        taken.append(best)
        left.remove(best)
    return wanted.share_in(held), taken

"""From a question's signs to its answer, with the judgments, citations and flags."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from pipeline.answering.replies import grounds_of_reply
from pipeline.evidence.computed import Ground, read_orders
from pipeline.planning.plan import Form, Plan
from pipeline.readers.base import Reply, Scores, Unread
from pipeline.records import Answer, Basis, Citation, Flag, Judgment, Rule, Source, Verdict
from pipeline.selection.blend import chance_of_speaking, select_blended
from pipeline.selection.calibration import Calibration
from pipeline.selection.confidence import with_confidence
from pipeline.selection.decision import Method, from_reply
from pipeline.selection.judgments import Grounds, grounds_of
from pipeline.selection.paper import overlooks_negation, select_as_in_paper
from pipeline.selection.signs import Signs
from pipeline.words import Words

_BASES = {Source.EXAM: Basis.PASSAGE, Source.WIKIPEDIA: Basis.WIKIPEDIA}
# A blank's answer can come only from the evidence, so a doubtful span is better than none.
_LEAST_FOR_A_BLANK = 0.1
_BLANK_NOT_COVERED = Unread(
    Words("The evidence does not say what goes in the blank.", "依據沒有提到空格中該填的內容。"),
    Flag.NOT_COVERED,
)


def decide(
    calibration: Calibration, signs: Signs, result: Scores | Reply, method: Method
) -> Answer:
    plan, speaking = signs.plan, chance_of_speaking(calibration, signs)
    if isinstance(result, Reply):
        made = from_reply(plan, result)
    elif plan.form is Form.BLANK and speaking < _LEAST_FOR_A_BLANK:
        return abstention(plan, _BLANK_NOT_COVERED)
    elif method is Method.DEFAULT or plan.form is Form.BLANK:  # the paper has no blanks
        made = select_blended(calibration, signs)
        made = with_confidence(calibration.confidence, plan, speaking, made)
    else:
        made = select_as_in_paper(method, plan, result)
    if isinstance(result, Reply):
        grounds = grounds_of_reply(calibration, signs, speaking, made, result.support)
    elif overlooks_negation(method, plan):  # The evidence does not bear out such an answer.
        grounds = Grounds((Judgment(Verdict.NOT_STATED),) * len(plan.letters), None)
    else:
        grounds = grounds_of(calibration, signs, speaking, made)
    basis = Basis.GENERAL_KNOWLEDGE
    if grounds.deciding:
        basis = _BASES.get(grounds.deciding[0].source, Basis.TEXTBOOK)
    computed = any(one and one.is_sure for one in signs.reckonings)
    raised = {
        Flag.NO_EVIDENCE: not signs.prompt.evidence,
        Flag.NOT_COVERED: basis is not Basis.TEXTBOOK and not plan.question.passage,
        Flag.ORDERING: plan.form is not Form.BLANK and not computed and bool(read_orders(plan)),
    }
    return Answer(
        plan.question.id,
        made.answer,
        made.scores,
        made.confidence,
        made.rule,
        _citations(signs, grounds),
        (*plan.question.flags, *(flag for flag, applies in raised.items() if applies)),
        plan.negated,
        clue=signs.scores.clue,
        basis=basis,
        judgments=grounds.judgments,
    )


def abstention(plan: Plan, why: Unread) -> Answer:
    flags = (*plan.question.flags, why.flag)
    return Answer(
        plan.question.id, None, (), 0.0, Rule.ABSTAINED, (), flags, plan.negated, why.reason
    )


def abstain_below(least: float, answer: Answer) -> Answer:
    if answer.answer is None or answer.confidence >= least:
        return answer
    guess, confidence = answer.answer, f"{answer.confidence:.2f}"
    return replace(
        answer,
        answer=None,
        rule=Rule.ABSTAINED,
        flags=(*answer.flags, Flag.LOW_CONFIDENCE),
        reason=Words(
            f"The best guess, {guess}, has confidence {confidence}, below {least:g}.",
            f"最可能的答案是 {guess}，信心 {confidence}，低於 {least:g}。",
        ),
    )


def _citations(signs: Signs, grounds: Grounds) -> tuple[Citation, ...]:
    """What the network saw, then what else was computed from; the deciding sentence is marked."""
    cited = list(signs.prompt.evidence)

    def place_of(ground: Ground) -> int:
        passage, sentence = ground[0], ground[1].strip()
        for place, citation in enumerate(cited):
            if citation.passage == passage and sentence in citation.text:
                return place
        cited.append(Citation(passage, sentence, signs.coverage))
        return len(cited) - 1

    for ground in _used(signs, grounds):
        place_of(ground)
    if grounds.deciding:
        place = place_of(grounds.deciding)
        cited[place] = replace(cited[place], support=grounds.deciding[1])
    return tuple(cited)


def _used(signs: Signs, grounds: Grounds) -> Iterable[Ground]:
    for reckoning in signs.reckonings:
        if reckoning and reckoning.is_sure:
            yield from reckoning.grounds
    yield from ((one.passage, one.support) for one in grounds.judgments if one.passage)

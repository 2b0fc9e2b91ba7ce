"""The paper's six methods. They use the reader's scores alone, with no blend."""

from __future__ import annotations

from pipeline.planning.catch_all import Role
from pipeline.planning.plan import Form, Plan
from pipeline.readers.base import Scores
from pipeline.selection.decision import (
    Decision,
    Method,
    choose,
    from_judgments,
    most_likely,
    role_when_none_is_right,
    sigmoid,
    softmax,
)

_NEGATING = {Method.SJS, Method.SJCS, Method.BERT_MC_NEG, Method.JJS}
_JOINING = {Method.SJCS, Method.BERT_MC_ABV, Method.JJS}


def overlooks_negation(method: Method, plan: Plan) -> bool:
    """Such a method answers the question as if it asked for what is true."""
    heeds = method in (*_NEGATING, Method.DEFAULT) or plan.form is Form.STATEMENT
    return plan.negated and not heeds


def select_as_in_paper(method: Method, plan: Plan, scores: Scores) -> Decision:
    # The reader scores whether a candidate holds, so negation is applied here and once.
    negated = plan.negated and not overlooks_negation(method, plan)
    if plan.form not in (Form.CHOICE, Form.ORDER):
        return from_judgments(plan, [scores.entailment[at] for at in plan.ordinary], negated)
    if method is Method.SJS:
        return _decision_tree(plan, scores)
    sign = -1 if negated else 1
    joining = method in _JOINING
    candidates = plan.recast if joining else range(len(plan.roles))
    if method is Method.SJCS:
        chances = [sigmoid(sign * scores.entailment[at]) for at in candidates]
    else:
        chances = softmax([sign * scores.choice[at] for at in candidates])
    place = most_likely(chances)
    return choose(place, chances, plan.roles[place] if joining else Role.ORDINARY, negated)


def _decision_tree(plan: Plan, scores: Scores) -> Decision:
    """SJS: "all" if every option is entailed, "none" if none is, and otherwise the best one."""
    sign = -1 if plan.negated else 1
    right = {at: sigmoid(sign * scores.entailment[at]) for at in plan.ordinary}
    weakest, strongest = min(right.values()), max(right.values())
    none = role_when_none_is_right(plan)
    catch_all = {Role.ALL: weakest} | ({none: 1 - strongest} if none else {})
    chances = [catch_all.get(role, right.get(at, 0.0)) for at, role in enumerate(plan.roles)]
    if weakest > 0.5 and Role.ALL in plan.roles:
        place = plan.roles.index(Role.ALL)
        chances[place] = weakest
    elif strongest <= 0.5 and none:
        place = plan.roles.index(none)
    else:
        place = max(right, key=right.__getitem__)
    return choose(place, chances, plan.roles[place], plan.negated)

import pytest

from pipeline.readers.base import Scores
from pipeline.records import QuestionType, Rule
from pipeline.selection.decision import Method
from pipeline.selection.paper import select_as_in_paper
from tests.builders import RIVERS, plan_of

ALL, NONE = (*RIVERS, "以上皆是"), (*RIVERS, "以上皆非")


def decide(method, plan, choice=None, entailment=None):
    flat = (0.0,) * len(plan.candidates)
    decision = select_as_in_paper(Method(method), plan, Scores(choice or flat, entailment or flat))
    return decision.answer, decision.rule


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("bert-mc", ("B", Rule.HIGHEST)),
        ("bert-mc+abv", ("B", Rule.HIGHEST)),
        ("bert-mc+neg", ("C", Rule.NEGATION)),
        ("jjs", ("C", Rule.NEGATION)),
        ("sjs", ("C", Rule.NEGATION)),
        ("sjcs", ("C", Rule.NEGATION)),
    ],
)
def test_only_methods_with_the_selector_take_the_lowest_score(method, expected):
    assert decide(method, plan_of(negated=True), (1, 2, -1), (1, 2, -1)) == expected


@pytest.mark.parametrize(
    ("options", "rule"), [(ALL, Rule.ALL_OF_THE_ABOVE), (NONE, Rule.NONE_OF_THE_ABOVE)]
)
def test_only_methods_with_the_preprocessor_read_the_joined_option(options, rule):
    plan, joined_wins = plan_of(options=options), (1, 0, 0, -5, 3)
    for method in ("bert-mc+abv", "jjs"):
        assert decide(method, plan, choice=joined_wins) == ("D", rule)
    assert decide("sjcs", plan, entailment=joined_wins) == ("D", rule)
    for method in ("bert-mc", "bert-mc+neg"):
        assert decide(method, plan, choice=joined_wins) == ("A", Rule.HIGHEST)
        assert decide(method, plan, choice=(1, 0, 0, 3, -5)) == ("D", Rule.HIGHEST)


@pytest.mark.parametrize(
    ("options", "negated", "entailment", "expected"),
    [
        (ALL, False, (1, 2, 0.1), ("D", Rule.ALL_OF_THE_ABOVE)),
        (ALL, False, (1, 2, -0.1), ("B", Rule.HIGHEST)),
        (ALL, False, (-1, -2, -3), ("A", Rule.HIGHEST)),
        (NONE, False, (-1, -2, 0.0), ("D", Rule.NONE_OF_THE_ABOVE)),
        (NONE, False, (-1, -2, 0.1), ("C", Rule.HIGHEST)),
        (NONE, False, (1, 2, 3), ("C", Rule.HIGHEST)),
        (NONE, True, (1, 2, 3), ("D", Rule.NONE_OF_THE_ABOVE)),
        (NONE, True, (1, -2, 3), ("B", Rule.NEGATION)),
        (ALL, True, (1, 2, 3), ("D", Rule.ALL_OF_THE_ABOVE)),
        (ALL, True, (-1, -2, -3), ("D", Rule.ALL_OF_THE_ABOVE)),
        (ALL, True, (1, -2, -1), ("B", Rule.NEGATION)),
    ],
)
def test_every_branch_of_the_sjs_tree(options, negated, entailment, expected):
    plan = plan_of(options=options, negated=negated)
    assert decide("sjs", plan, entailment=(*entailment, 9, 9)) == expected


def test_separate_judgments_are_not_a_softmax():
    scores = Scores((9, 0, 0), (3, 4, 3))
    for method in (Method.SJS, Method.SJCS):
        decision = select_as_in_paper(method, plan_of(), scores)
        assert decision.answer == "B"
        assert min(decision.scores) > 0.9


@pytest.mark.parametrize(
    ("options", "entailment", "expected"),
    [
        (RIVERS, (2, -1, 1), ("AC", Rule.EACH_OPTION)),
        (RIVERS, (-2, -1, -3), ("B", Rule.EACH_OPTION)),
        (NONE, (-2, -1, -3, 0, 0), ("D", Rule.NONE_OF_THE_ABOVE)),
        (ALL, (2, 1, 3, 0, 0), ("D", Rule.ALL_OF_THE_ABOVE)),
    ],
)
def test_multiple_selection(options, entailment, expected):
    plan = plan_of(options=options, type=QuestionType.MULTIPLE)
    assert decide("jjs", plan, entailment=entailment) == expected


def test_a_combination_takes_the_set_that_fits_the_judgments():
    stem, options = "哪些{}在南部？甲、臺南 乙、基隆 丙、屏東", ["甲乙丙", "甲丙", "乙", "甲"]
    for word, answer in (("", "B"), ("不", "C")):
        plan = plan_of(stem.format(word), options)
        assert decide("jjs", plan, entailment=(2, -1, 1)) == (answer, Rule.COMBINATION)

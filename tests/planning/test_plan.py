import random

from pipeline.planning.catch_all import Role
from pipeline.planning.derived import derive_statement
from pipeline.planning.plan import Form, Switches, make_plan
from pipeline.records import Item, Key, Question, QuestionType
from tests.builders import RIVERS, plan_of


def test_the_joined_option_stands_in_for_a_catch_all_wherever_it_is():
    plan = plan_of(options=["以上皆是", "稻米", "甘蔗"])
    assert [plan.candidates[place] for place in plan.recast] == ["稻米^甘蔗", "稻米", "甘蔗"]
    assert plan.claims == ["稻米", "甘蔗"]


def test_each_rule_can_be_switched_off():
    question = Question("1", "下列何者不是河川？", ("淡水河", "玉山", "以上皆是", "以上皆非"))
    assert make_plan(question).negated
    assert not make_plan(question, Switches(negation=False)).negated
    without_all = make_plan(question, Switches(all_of_the_above=False))
    without_none = make_plan(question, Switches(none_of_the_above=False))
    assert without_all.roles[2:] == (Role.ORDINARY, Role.NONE)
    assert without_none.roles[2:] == (Role.ALL, Role.ORDINARY)


def test_a_stated_negation_overrides_detection():
    assert not plan_of("下列何者不是河川？", negated=False).negated
    assert plan_of(negated=True).negated


def test_catch_alls_with_nothing_to_refer_to_are_ordinary():
    assert plan_of(options=["以上皆是", "以上皆非"]).roles == (Role.ORDINARY, Role.ORDINARY)


def test_a_combination_is_read_as_its_items():
    plan = plan_of("哪些在南部？甲、臺南 乙、基隆 丙、屏東", ["甲乙", "甲丙", "乙丙"])
    assert (plan.form, plan.candidates) == (Form.COMBINATION, ("臺南", "基隆", "屏東"))
    assert plan.holding("B") == [0, 2]


def test_an_order_is_spelled_out():
    plan = plan_of("(甲)日治 (乙)荷治 (丙)清領，依先後排列為何？", ["乙丙甲", "甲乙丙"])
    assert (plan.form, plan.candidates[0]) == (Form.ORDER, "荷治、清領、日治")


def test_what_holds_follows_from_the_answer():
    assert plan_of().holding("B") == [1]
    assert plan_of(negated=True).holding("B") == [0, 2]
    assert plan_of(options=[*RIVERS, "以上皆是"]).holding("D") == [0, 1, 2]
    assert plan_of(options=[*RIVERS, "以上皆非"]).holding("D") == []
    assert plan_of("玉山不在臺灣。", (), type=QuestionType.TRUE_FALSE).holding("F") == [0]


def test_a_derived_statement_is_true_only_of_the_key():
    item = Item(Question("1", "臺灣最高的山是什麼？", ("雪山", "玉山")), Key(("B",)))
    true, false = (derive_statement(item, truth, random.Random(0)) for truth in (True, False))
    assert (true.question.stem, true.key.accepted) == ("臺灣最高的山是玉山。", ("T",))
    assert (false.question.stem, false.key.accepted) == ("臺灣最高的山是雪山。", ("F",))

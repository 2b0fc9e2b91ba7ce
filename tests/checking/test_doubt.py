import random

import pytest

from pipeline.checking.doubt import WRONG_KEYS, chance_of_wrong_key, disputes
from pipeline.records import Basis, QuestionType, Rule
from tests.checking.made import answered, choice, statement


def test_doubt_is_the_share_of_wrong_keys_when_the_answers_are_calibrated():
    chance, scores = random.Random(0), (0.7, 0.2, 0.08, 0.02)
    seen = {letter: [] for letter in "ABCD"}
    for truth in chance.choices("ABCD", scores, k=200_000):
        slipped = chance.random() < WRONG_KEYS
        seen[chance.choice("ABCD".replace(truth, "")) if slipped else truth].append(slipped)
    for key, slips in seen.items():
        doubt = chance_of_wrong_key(choice(key), answered("A", 0.7, scores=scores))
        assert doubt == pytest.approx(sum(slips) / len(slips), abs=0.015)


@pytest.mark.parametrize(
    ("item", "answer"),
    [
        (choice("C"), answered("A", 0.25)),
        (choice("A/C"), answered("B", 0.25)),
        (statement("河很長。", "F"), answered("T", 0.5, "TF")),
        (choice("AC", type=QuestionType.MULTIPLE), answered("B", 0.06, scores=(0.5,) * 4)),
        (choice("C"), answered(None, 0.0, scores=())),
        (choice("C"), answered("A", 0.0, scores=(1, 0, 0, 0), rule=Rule.LANGUAGE_MODEL)),
    ],
)
def test_a_guess_leaves_the_prior(item, answer):
    assert chance_of_wrong_key(item, answer) == pytest.approx(WRONG_KEYS)


def test_only_a_sure_answer_from_evidence_disputes_a_key():
    assert disputes(choice("A"), answered())
    assert not disputes(choice("A"), answered(confidence=0.6))
    assert not disputes(choice("A"), answered(confidence=1.0, basis=Basis.GENERAL_KNOWLEDGE))
    assert not any(disputes(choice(key), answered()) for key in ("B", "A/B", "", None))


def test_a_language_model_counts_for_its_confidence_and_not_its_scores():
    said = {"scores": (0, 1, 0, 0), "rule": Rule.LANGUAGE_MODEL}
    assert disputes(choice("A"), answered(confidence=0.97, **said))
    assert not disputes(choice("A"), answered(confidence=0.6, **said))


def test_one_letter_of_a_multiple_selection_can_be_disputed():
    answer = answered("AB", 0.5, scores=(0.999, 0.6, 0.001, 0.3))
    keys = ("AB", "A", "ABD", "ABC", "B")
    found = [disputes(choice(key, type=QuestionType.MULTIPLE), answer) for key in keys]
    assert found == [False, False, False, True, True]


@pytest.mark.parametrize(
    ("key", "given", "disputed"),
    [
        ("浊水溪", "濁水溪", False),
        ("濁水溪流域", "濁水溪", False),
        ("高屏溪", "濁水溪", True),
        ("5年", "15年", True),
    ],
)
def test_a_blank_is_disputed_only_by_another_answer(key, given, disputed):
    item = choice(key, "是（　　）。", (), type=QuestionType.FILL_IN)
    assert disputes(item, answered(given, 0.99, "")) is disputed

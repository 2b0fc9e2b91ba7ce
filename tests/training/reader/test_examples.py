import pytest

from pipeline.training.calibration.fitting import refit
from pipeline.training.calibration.log_linear import fit, yes_or_no
from pipeline.training.reader.examples import Contest, label
from tests.builders import RIVERS, prompt_of
from tests.selection.weights import HAND_SET


def test_a_negated_key_is_the_one_option_that_does_not_hold():
    example = label(prompt_of(negated=True), "A")
    assert (example.holds, example.negated) == ((False, True, True), True)


def test_all_of_the_above_is_taught_both_as_written_and_as_joined():
    example = label(prompt_of(options=[*RIVERS, "以上皆是"]), "D")
    assert example.holds == (True, True, True, None, True)
    assert example.contests == (Contest((0, 1, 2, 3), 3), Contest((0, 1, 2, 4), 3))


def test_the_joined_option_is_never_taught_to_mean_none():
    example = label(prompt_of(options=[*RIVERS, "以上皆非"]), "D")
    assert example.holds == (False, False, False, None, False)
    assert example.contests == (Contest((0, 1, 2, 3), 3),)


def test_a_fit_recovers_known_odds():
    cases = [yes_or_no({"bias": 1.0}, number % 4 > 0) for number in range(1000)]
    assert fit(cases, ["bias"])["bias"] == pytest.approx(1.0986, abs=0.01)


def test_cases_that_mislead_cannot_turn_a_computation_against_its_option():
    cases = [yes_or_no({"computed": 1.0}, False), yes_or_no({"mismatched": 1.0}, True)] * 20
    assert fit(cases, ["computed", "mismatched"])["computed"] < 0
    fitted = refit(HAND_SET.reading, (), several=cases).several
    assert fitted["computed"] == fitted["mismatched"] == 0

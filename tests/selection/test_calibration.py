import json
from dataclasses import replace

import pytest

from pipeline.errors import InputError
from pipeline.selection.calibration import load_calibration, save_calibration
from tests.selection.weights import HAND_SET, SELECTORS


def test_a_calibration_reads_back_and_a_newer_one_is_refused(tmp_path):
    file = tmp_path / "calibration.json"
    save_calibration(file, HAND_SET)
    assert load_calibration(file) == HAND_SET
    file.write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="newer"):
        load_calibration(file)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"ranking": {"bm26": 1.0}}, "ranking.bm26"),
        ({"reading": replace(SELECTORS, choice={"bm25": 1.0})}, "choice.bm25"),
        ({"speaks": {"bias": "high"}}, "damaged"),
    ],
)
def test_a_weight_that_nothing_would_use_is_an_error(tmp_path, changed, message):
    save_calibration(tmp_path / "calibration.json", replace(HAND_SET, **changed))
    with pytest.raises(InputError, match=message):
        load_calibration(tmp_path / "calibration.json")

"""A reader and a calibration that release c322e9a stored still answer.

That release trained stored/model on a tiny random BERT, and wrote answers.jsonl with it by
`--method jjs --runtime torch`. The base's path in the manifest was then made relative.
"""

import json
import shutil
from pathlib import Path

import pytest

from pipeline.cli import main
from pipeline.models.loading import load_model
from tests.builders import read_jsonl

STORED = Path(__file__).with_name("stored") / "reader"


@pytest.fixture(autouse=True)
def beside_the_base(monkeypatch):
    monkeypatch.chdir(STORED)


def answers(capsys, *options, model="model"):
    assert main(["answer", "exam.jsonl", "--model", model, "--evidence", "gold", *options]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(("runtime", "tolerance"), [("torch", 0.001), ("int8", 0.05)])
def test_its_network_gives_the_scores_that_it_gave(capsys, runtime, tolerance):
    now = answers(capsys, "--method", "jjs", "--runtime", runtime)
    for answer, then in zip(now, read_jsonl(STORED / "answers.jsonl"), strict=True):
        assert answer["scores"] == pytest.approx(then["scores"], abs=tolerance)


def test_it_answers_by_the_default_method_with_its_calibration_or_without(capsys, tmp_path):
    bare = shutil.copytree("model", tmp_path / "bare", ignore=shutil.ignore_patterns("calib*"))
    for model in ("model", str(bare)):
        made = answers(capsys, model=model)
        assert [(one["correct"], one["basis"]) for one in made] == [(True, "textbook")] * 3


def test_every_weight_of_its_calibration_is_kept():
    stored = json.loads(Path("model/calibration.json").read_text())["weights"]
    calibration = load_model(model="model").calibration
    assert calibration.ranking == stored.pop("ranking")
    for part, weights in stored.items():
        assert weights.items() <= getattr(calibration.recalling, part).items()
    assert calibration.reading.choice["overlap"] == stored["choice"]["overlap"]
    assert "precedent_held" not in calibration.reading.choice

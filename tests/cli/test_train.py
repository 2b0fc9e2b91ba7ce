import errno
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pytest
from safetensors.numpy import load_file

from pipeline.cli import demo, main
from tests.builders import read_jsonl, write_jsonl
from tests.readers.bert.tiny_bert import make_tiny_bert


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    text = "".join(file.read_text(encoding="utf-8") for file in (demo.LESSONS, demo.EXAM))
    return make_tiny_bert(tmp_path_factory.mktemp("base"), text)


def command(base, output, *options, exam=demo.EXAM):
    arguments = ["train", exam, "--model", base, "-o", output, "--learning-rate", 0.01, *options]
    return list(map(str, arguments))


def share_right(printed):
    return statistics.fmean(json.loads(line)["correct"] for line in printed.splitlines())


def assert_same_weights(one, other, tolerance):
    first, second = (load_file(folder / "adapter.safetensors") for folder in (one, other))
    assert first.keys() == second.keys()
    # A softmax ignores its bias, whose gradient is therefore rounding noise that Adam magnifies.
    for name in first.keys() - {"head.bias"}:
        assert first[name] == pytest.approx(second[name], abs=tolerance), name


@pytest.mark.parametrize("options", [["--int8"], ["--layout", "per-option"]])
def test_a_trained_model_fits_its_questions_on_the_fast_path(base, tmp_path, options, capsys):
    exam = write_jsonl(tmp_path / "exam.jsonl", read_jsonl(demo.EXAM)[:12])
    assert main(command(base, tmp_path / "model", "--epochs", 60, *options, exam=exam)) == 0
    answer = ["answer", exam, "--model", tmp_path / "model", "--evidence", "gold"]
    assert main([*map(str, answer), "--method", "sjs", "-o", str(tmp_path / "out.jsonl")]) == 0
    assert sum(answer["correct"] for answer in read_jsonl(tmp_path / "out.jsonl")) >= 10
    assert "no calibration of its own" in capsys.readouterr().err


def test_a_killed_run_resumes_to_the_same_weights(base, tmp_path, demo_index, capsys):
    options = ["--epochs", 4, "--index", demo_index]
    killed = command(base, tmp_path / "killed", *options)
    with subprocess.Popen([sys.executable, "run_pipeline.py", *killed]) as process:
        while process.poll() is None and not (tmp_path / "killed" / "manifest.json").exists():
            time.sleep(0.005)
        process.kill()
    assert main([*killed, "--seed", "1"]) == 2
    assert main(killed) == 0
    assert "Resuming after step" in capsys.readouterr().err
    assert main(command(base, tmp_path / "whole", *options)) == 0
    assert_same_weights(tmp_path / "killed", tmp_path / "whole", 1e-3)


def test_two_processes_learn_what_one_does(base, tmp_path):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
    launcher += ["--local-addr", "127.0.0.1", "--nproc-per-node", "2", "run_pipeline.py"]
    options = ["--epochs", 1, "--batch-size", 79]  # the second step has one question for the two
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    subprocess.run(
        launcher + command(base, tmp_path / "two", *options), check=True, env=environment
    )
    assert main(command(base, tmp_path / "one", *options)) == 0
    assert_same_weights(tmp_path / "one", tmp_path / "two", 2e-3)


def test_dev_questions_choose_the_epoch_and_are_never_trained_on(base, tmp_path):
    dev = write_jsonl(tmp_path / "dev.jsonl", read_jsonl(demo.EXAM)[:20])
    assert main(command(base, tmp_path / "model", "--epochs", 3, "--dev", dev)) == 0
    record = json.loads((tmp_path / "model" / "manifest.json").read_text())["training"]
    assert record["questions"] == 60
    assert record["dev_accuracies"][record["kept_epoch"] - 1] == max(record["dev_accuracies"])


def test_training_refuses_a_folder_of_other_files_and_questions_without_keys(
    base, tmp_path, capsys
):
    exam = write_jsonl(tmp_path / "exam.jsonl", [{"question": "誰？", "options": ["甲", "乙"]}])
    assert main(command(base, tmp_path)) == 2
    assert "Name a new folder" in capsys.readouterr().err
    assert main(command(base, tmp_path / "model", exam=exam)) == 2
    assert "needs a key" in capsys.readouterr().err


def test_a_calibration_is_fitted_cross_validated_and_then_used(tmp_path, demo_index, capsys):
    common = [str(demo.EXAM), "--index", str(demo_index), "--reader", "lexical"]
    assert main(["calibrate", *common, "-o", str(tmp_path / "calibration.json")]) == 0
    [row] = [line.split() for line in capsys.readouterr().out.splitlines() if "LSE" in line]
    assert row[1] == "80" and float(row[2]) > 0.5
    assert main(["answer", *common, "--model", str(tmp_path)]) == 0
    assert share_right(capsys.readouterr().out) >= float(row[2]) - 0.05


def test_a_calibration_learns_what_its_keys_teach(tmp_path, demo_index, capsys):
    """Keyed by the longest option, the questions can be answered only by new weights."""
    plain = [one for one in read_jsonl(demo.EXAM) if one["type"] == "single"]
    for one in plain:
        one["options"] = [*one["options"][:2], "一個和課文毫無關係而且特別長的選項"]
        one |= {"answer": "C", "negated": False}
    copies = [one | {"id": f"{one['id']}-{copy}"} for one in plain for copy in (1, 2)]
    exam = write_jsonl(tmp_path / "exam.jsonl", copies)
    common = [str(exam), "--index", str(demo_index), "--reader", "lexical"]
    assert main(["calibrate", *common, "-o", str(tmp_path / "own" / "calibration.json")]) == 0
    shares = []
    for model in ([], ["--model", str(tmp_path / "own")]):
        capsys.readouterr()
        assert main(["answer", *common, *model]) == 0
        shares.append(share_right(capsys.readouterr().out))
    assert shares[0] < 0.3 and shares[1] > 0.8


def test_neither_command_replaces_an_input_or_a_finished_reader(base, tmp_path, demo_index):
    exam, model = write_jsonl(tmp_path / "exam.jsonl", read_jsonl(demo.EXAM)), tmp_path / "model"
    assert main(command(base, model, "--epochs", 0.2)) == 0
    (model / "calibration.json").write_text("mine")
    before = {file: file.read_bytes() for file in (exam, *model.iterdir())}
    calibrate = ["calibrate", str(exam), "--index", str(demo_index), "--model", str(model), "-o"]
    assert main(command(base, model)) == 2
    assert main([*calibrate, str(exam)]) == main([*calibrate, str(model / "manifest.json")]) == 2
    assert {file: file.read_bytes() for file in before} == before


def test_a_full_disk_is_a_message_and_not_a_traceback(base, tmp_path, monkeypatch, capsys):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    assert main(command(base, tmp_path / "model", "--epochs", 2)) == 1
    assert "No space left" in capsys.readouterr().err

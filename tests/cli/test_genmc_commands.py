import json
import shutil

import pytest

from pipeline.answering.answerer import Answerer
from pipeline.cli import main
from pipeline.evidence.sources import RetrievedEvidence
from pipeline.exams import item_to_json
from pipeline.models.loading import load_model, with_clues
from pipeline.readers.genmc import folder
from pipeline.records import Hit, Passage, Source
from pipeline.selection.calibration import CALIBRATION, save_calibration
from tests.builders import write_jsonl
from tests.readers.genmc import tiny


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    file = tmp_path_factory.mktemp("genmc") / "exam.jsonl"
    return str(write_jsonl(file, map(item_to_json, tiny.CHINESE)))


@pytest.fixture(scope="module")
def trained(exam, tmp_path_factory):
    output = str(tmp_path_factory.mktemp("genmc-model"))
    base = tiny.backbone("bert", tmp_path_factory.getbasetemp())
    recipe = ["--epochs", "32", "--learning-rate", "0.012"]
    assert main(["train", exam, "--reader", "genmc", "--model", base, "-o", output, *recipe]) == 0
    return output


def answers(capsys, *arguments):
    capsys.readouterr()
    assert main(["answer", *arguments, "--evidence", "gold", "--method", "jjs"]) == 0
    printed = capsys.readouterr()
    return [json.loads(line) for line in printed.out.splitlines()], printed.err


def test_a_trained_model_answers_with_clues_and_says_whose_blend_it_has(exam, trained, capsys):
    got, warnings = answers(capsys, exam, "--reader", "genmc", "--model", trained)
    assert [one["answer"] for one in got] == ["B", "A", "D", "C"]
    assert [one["clue"] for one in got] == ["蜂蜜", "冰塊", "漁港", "師傅"]
    assert "fitted for another reader" in warnings


def test_clues_are_off_until_asked_for(exam, trained, capsys):
    plain, _ = answers(capsys, exam, "--reader", "lexical")
    joined, _ = answers(capsys, exam, "--reader", "lexical", "--clues", "--clue-model", trained)
    assert "clue" not in plain[2]
    assert plain[2]["scores"] == [0.25] * 4
    assert (joined[2]["clue"], joined[2]["answer"]) == ("漁港", "D")


def test_the_clue_widens_the_query_and_the_journal_can_tell(trained):
    class Index:
        def search(self, source, query, k):
            found = source is Source.TEXTBOOK and query.endswith("火，冰塊")
            return [Hit(Passage(source, "L1", "冰塊很冷。"), 1.0)] if found else []

    plain = load_model("lexical")
    model = with_clues(plain, trained)
    found = RetrievedEvidence(Index(), model.rarity, model.calibration.ranking)
    for one, cited in ((plain, []), (model, ["冰塊很冷。"])):
        [answer] = Answerer(one, found).answer([tiny.CHINESE[1].question])
        assert [citation.text for citation in answer.evidence] == cited
    assert load_model("genmc", trained).reader.fingerprint in model.reader.fingerprint
    assert plain.reader.fingerprint in model.reader.fingerprint


def test_training_continues_from_a_trained_model(exam, trained, tmp_path, capsys):
    start = ["train", exam, "--reader", "genmc", "--model", trained, "-o", str(tmp_path)]
    assert main([*start, "--variant", "weak-clue"]) == 2
    assert main([*start, "--epochs", "1"]) == 0
    got, _ = answers(capsys, exam, "--reader", "genmc", "--model", str(tmp_path))
    assert got[0]["clue"] == "蜂蜜"


def test_the_generator_trains_alone_on_blanks_and_keeps_only_the_named_answers(
    exam, tmp_path_factory, tmp_path
):
    blank = {"type": "fill_in", "question": "誰在夜裡工作？", "answer": "師傅"}
    blanks = write_jsonl(tmp_path / "blanks.jsonl", [blank | {"evidence": ["師傅在夜裡工作。"]}])
    base = tiny.backbone("bert", tmp_path_factory.getbasetemp())
    start = ["train", str(blanks), "--reader", "genmc", "--model", base, "--generator-only"]
    assert main([*start, "--answers", exam, "-o", str(tmp_path / "model")]) == 0
    pairs = folder.open_trained(tmp_path / "model").pairs()
    assert {answer for _, answer in pairs} == {"蜂蜜", "冰塊", "漁港", "師傅"}
    assert blank["question"] not in dict(pairs)


def test_it_starts_from_a_bert_mc(exam, tmp_path_factory, tmp_path, capsys):
    base, reader = tiny.backbone("bert", tmp_path_factory.getbasetemp()), str(tmp_path / "bert")
    recipe = ["--epochs", "32", "--learning-rate", "0.012"]
    assert main(["train", exam, "--model", base, "-o", reader, *recipe]) == 0
    start = ["train", exam, "--reader", "genmc", "--model", reader, "-o", str(tmp_path / "genmc")]
    assert main([*start, "--variant", "token-clue"]) == 2
    assert main([*start, "--epochs", "1"]) == 0
    got, _ = answers(capsys, exam, "--reader", "genmc", "--model", str(tmp_path / "genmc"))
    assert [one["answer"] for one in got] == ["B", "A", "D", "C"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--reader", "bert"], "not for the bert reader"),
        (["--reader", "genmc", "--dev", "dev.jsonl"], "--dev"),
        (["--reader", "genmc", "--variant", "weak-clue"], "would learn nothing"),
        (["--reader", "genmc", "--variant", "token-clue"], "this one decodes"),
    ],
)
def test_the_generator_alone_is_refused_where_it_means_nothing(
    exam, options, message, tmp_path, capsys
):
    assert main(["train", exam, "--generator-only", "-o", str(tmp_path), *options]) == 2
    assert message in capsys.readouterr().err


def test_the_enhancers_share_is_its_calibrations(exam, trained, tmp_path, capsys):
    model = shutil.copytree(trained, tmp_path / "model")
    alone, _ = answers(capsys, exam, "--reader", "genmc", "--model", trained)
    plain, _ = answers(capsys, exam, "--reader", "lexical")
    enhanced = [exam, "--reader", "lexical", "--clues", "--clue-model", str(model)]
    for share, expected in ((0.0, plain), (1.0, alone)):
        save_calibration(model / CALIBRATION, load_model("lexical").calibration, share)
        got, _ = answers(capsys, *enhanced)
        assert [one["scores"] for one in got] == [one["scores"] for one in expected]
    save_calibration(model / CALIBRATION, load_model("lexical").calibration, 1.5)
    assert main(["answer", *enhanced, "--evidence", "none"]) == 2
    assert "damaged" in capsys.readouterr().err


def test_a_backbone_that_cannot_spell_the_questions_is_refused(exam, tmp_path_factory, capsys):
    base = tiny.backbone("t5", tmp_path_factory.getbasetemp())
    output = tmp_path_factory.mktemp("refused") / "model"
    assert main(["train", exam, "--reader", "genmc", "--model", base, "-o", str(output)]) == 2
    assert "cannot represent the language" in capsys.readouterr().err
    assert not output.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--reader", "genmc"], "`textbook-qa train`"),
        (["--reader", "lexical", "--clues"], "`textbook-qa train`"),
        (["--reader", "lexical", "--clue-model", "x"], "--clue-model, --clues"),
    ],
)
def test_mistakes_name_their_remedy(exam, options, message, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(folder, "SHIPPED", tmp_path)
    assert main(["answer", exam, "--evidence", "none", *options]) == 2
    assert message in capsys.readouterr().err


def test_the_shipped_model_answers_without_training_first(demo_index, capsys):
    question = ["達悟族住在哪一座島？", "金門", "蘭嶼", "--index", str(demo_index)]
    assert main(["ask", *question, "--reader", "genmc"]) == 0
    printed = capsys.readouterr()
    assert "Answer: B" in printed.out and "Clue: 蘭嶼" in printed.out
    assert "calibration" not in printed.err

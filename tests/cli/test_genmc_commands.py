import json

import pytest

from pipeline.answering.answerer import Answerer
from pipeline.cli import main
from pipeline.evidence.sources import CluedEvidence, RetrievedEvidence
from pipeline.exams import item_to_json
from pipeline.models.loading import load_clue_writer, load_model, with_scores_of
from pipeline.readers.genmc import folder
from pipeline.records import Hit, Passage, Source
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
    recipe = ["--epochs", "64", "--learning-rate", "0.012"]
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

    plain, writer = load_model("lexical"), load_clue_writer(trained)
    model = with_scores_of(plain, writer)
    found = RetrievedEvidence(Index(), model.rarity, model.calibration.ranking)
    for source, cited in ((found, []), (CluedEvidence(found, writer.clue), ["冰塊很冷。"])):
        answerer = Answerer(model, source)
        [answer] = answerer.answer([tiny.CHINESE[1].question])
        assert [citation.text for citation in answer.evidence] == cited
    assert load_model("genmc", trained).reader.fingerprint in model.reader.fingerprint
    assert plain.reader.fingerprint in model.reader.fingerprint


def test_training_continues_from_a_trained_model(exam, trained, tmp_path, capsys):
    start = ["train", exam, "--reader", "genmc", "--model", trained, "-o", str(tmp_path)]
    assert main([*start, "--variant", "weak-clue"]) == 2
    assert main([*start, "--epochs", "1"]) == 0
    got, _ = answers(capsys, exam, "--reader", "genmc", "--model", str(tmp_path))
    assert got[0]["clue"] == "蜂蜜"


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
    assert main(["ask", *question, "--reader", "genmc", "--method", "jjs"]) == 0
    printed = capsys.readouterr().out
    assert "Answer: B" in printed and "Clue: " in printed

import json
import re
from pathlib import Path

import pytest

from pipeline import api
from pipeline.cli import demo, main
from tests.builders import RIVERS, read_jsonl, write_jsonl

LONGEST = "臺灣最長的河川是哪一條？"
FACT = "濁水溪是臺灣最長的河川。"
QUESTIONS = [
    {"id": "1", "question": LONGEST, "options": RIVERS, "answer": "B", "evidence": [FACT]},
    {"id": "2", "question": "最高的山是？", "options": ["玉山", "雪山"], "answer": "A"},
]


class Notes:
    """A retriever that gives the same notes for any query."""

    def __init__(self, scale=lambda score: score):
        self.scale = scale

    def search(self, query, k):
        found = [
            (api.Passage(source="textbook", document="notes", text="玉山最高。"), 1),
            (api.Passage(source="textbook", document="notes", text=FACT), 3),
            (api.Passage(source="wikipedia", document="9", text="雪山在北部。"), 2),
        ]
        return [(passage, self.scale(score)) for passage, score in found]


class Last:
    """A reader that believes only the last candidate."""

    fingerprint = "1"

    def __init__(self, fail_on=None):
        self.asked, self.fail_on = [], fail_on

    def score(self, question, candidates, evidence):
        if question == self.fail_on:
            raise KeyboardInterrupt
        self.asked.append(question)
        return [-1] * (len(candidates) - 1) + [1]


@pytest.fixture
def exam(tmp_path):
    return api.read_exam(write_jsonl(tmp_path / "exam.jsonl", QUESTIONS))


def test_the_main_job(tmp_path, exam):
    api.build_index(tmp_path / "index", textbooks=str(demo.LESSONS))
    with api.TextbookQA(tmp_path / "index", reader="lexical") as qa:
        first, second = qa.answer(exam)
        answer = qa.ask("達悟族住在哪一座島？", ["金門", "蘭嶼"])
    assert (first.answer, second.answer, answer.answer) == ("B", "A", "B")
    assert any("蘭嶼" in cited.support for cited in answer.evidence)
    record = first.to_dict()
    assert (record["question"], record["key"], record["correct"]) == (LONGEST, "B", True)
    assert json.loads(json.dumps(record)) == record


def test_gold_evidence_needs_no_index(exam):
    with api.TextbookQA(evidence="gold", reader="lexical") as qa:
        first, second = qa.answer(exam)
    assert [(cited.passage.source, cited.text) for cited in first.evidence] == [("gold", FACT)]
    assert second.evidence == ()


def test_an_evaluation_is_what_the_command_writes(tmp_path, demo_index, exam):
    options = ["--index", str(demo_index), "--reader", "lexical", "--group-by", "answer"]
    assert main(["evaluate", str(exam.path), *options, "-o", str(tmp_path / "out")]) == 0
    with api.TextbookQA(demo_index, reader="lexical") as qa:
        evaluation = qa.evaluate(exam, group_by="answer")
    assert evaluation.to_dict() == json.loads((tmp_path / "out/metrics.json").read_bytes())
    assert "Accuracy by answer" in str(evaluation)


@pytest.mark.parametrize("scale", [lambda s: s * 1e6, lambda s: s - 100, lambda s: s - 3])
def test_a_retrievers_scale_does_not_matter(scale):
    def asked(retriever):
        with api.TextbookQA(retriever=retriever, reader="lexical") as qa:
            return qa.ask(LONGEST, RIVERS).to_dict()

    record = asked(Notes(scale))
    assert record == asked(Notes())
    assert (record["answer"], record["evidence"][0]["document"]) == ("B", "notes")


def test_a_retriever_is_measured_like_an_index(tmp_path, exam):
    with api.TextbookQA(retriever=Notes(), reader="lexical") as qa:
        metrics = qa.evaluate(exam, output=tmp_path / "out").to_dict()
        qa.answer(exam, output=tmp_path / "answers.html")
    assert metrics["retrieval"]["success@1"]["value"] == 1
    assert len(set((tmp_path / "out/run.trec").read_text().split()[2::6])) == 2
    assert FACT in (tmp_path / "answers.html").read_text("utf-8")


def test_a_reader_of_ones_own_decides_and_is_negated():
    with api.TextbookQA(retriever=Notes(), reader=Last()) as qa:
        assert qa.ask(LONGEST, RIVERS).answer == "C"
        assert qa.ask("下列何者不是河川？", RIVERS[:2]).answer == "A"


def test_a_stopped_run_resumes(tmp_path, exam):
    output, again = tmp_path / "answers.jsonl", Last()
    with pytest.raises(KeyboardInterrupt):
        stopping = Last(fail_on=QUESTIONS[1]["question"])
        api.TextbookQA(retriever=Notes(), reader=stopping).answer(exam, output=output)
    answers = api.TextbookQA(retriever=Notes(), reader=again).answer(exam, output=output)
    assert again.asked == [QUESTIONS[1]["question"]]
    assert read_jsonl(output) == [answer.to_dict() for answer in answers]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({}, "index="),
        ({"retriever": Notes(), "index": "somewhere"}, "retriever="),
        ({"retriever": Notes(), "method": "best"}, "method="),
        ({"retriever": Notes(), "min_confidence": 80}, "min_confidence="),
        ({"retriever": Notes(), "reader": "llm"}, "llm_url="),
        ({"retriever": Notes(lambda score: float("nan"))}, "retriever="),
        ({"retriever": Notes(), "reader": type("Mute", (), {"score": lambda *_: []})()}, "reader="),
    ],
)
def test_a_mistake_names_an_argument_and_no_flag(arguments, named):
    with pytest.raises(api.InputError) as caught:
        api.TextbookQA(**{"reader": "lexical"} | arguments).ask(LONGEST, RIVERS)
    assert named in caught.value.__notes__[0]
    assert "--" not in str(caught.value)


@pytest.mark.parametrize(
    ("stem", "options"),
    [
        ("", ["甲", "乙"]),
        ("哪一個？", ["甲"]),
        ("哪一個？", ["甲", " "]),
        ("最高的山是哪一座？", []),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(demo_index, stem, options):
    with api.TextbookQA(demo_index, reader="lexical") as qa, pytest.raises(api.InputError):
        qa.ask(stem, options)


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    write_jsonl(Path("corpora/demo/lessons.jsonl"), read_jsonl(demo.LESSONS))
    write_jsonl(Path("annotations/demo.jsonl"), QUESTIONS)
    printed = []
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, {})
        printed.append(capsys.readouterr().out)
    assert "GSE1" in printed[0]
    assert printed[-2:] == ["B notes\n", "B\n"]

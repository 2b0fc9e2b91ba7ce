"""`check` and `--lessons` from end to end, on the real Lucene."""

import json
from pathlib import Path

import pytest

from pipeline import api
from pipeline.cli import main
from pipeline.engine import checking
from pipeline.index.combined import CombinedIndex
from pipeline.index.lessons import lessons_of
from pipeline.index.opened import Index
from tests.builders import read_jsonl, write_jsonl
from tests.readers.llm.endpoint import completion, endpoint

LESSONS = {
    "L1": ("第一課 山", ["青嶼最高的山是望海山。", "青嶼的山區盛產茶葉和竹筍。"]),
    "L2": ("第二課 河", ["青嶼最長的河是白鷺溪。", "白鷺溪的出海口有一座燈塔。"]),
}
MOUNTAIN = {
    "id": "山",
    "question": "青嶼最高的山是哪一座？",
    "options": ["落霞山", "望海山", "石筍山"],
}
RIVER = {
    "id": "河",
    "question": "青嶼最長的河是哪一條？",
    "options": ["白鷺溪", "紅葉溪", "清水溪"],
}


def write_book(name, old="", new=""):
    lessons = (
        {"id": lesson, "title": title, "paragraphs": [text.replace(old, new) for text in texts]}
        for lesson, (title, texts) in LESSONS.items()
    )
    write_jsonl(Path(name), lessons)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("desk")


@pytest.fixture(autouse=True)
def desk(folder, monkeypatch):
    monkeypatch.chdir(folder)
    if not Path("index").exists():
        write_book("book.jsonl")
        write_book("new.jsonl", "最長的河是白鷺溪", "最長的河是紅葉溪")
        write_jsonl(
            Path("bank.jsonl"), [MOUNTAIN | {"answer": "B"}, RIVER | {"answer": "A", "by": "甲"}]
        )
        api.build_index("index", textbooks="book.jsonl")


def run(command):
    return main([*command.split(), "--reader", "lexical"])


def records(command, capsys):
    assert run(command) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_the_shipped_reader_puts_a_wrong_key_first():
    write_jsonl(Path("slip.jsonl"), [MOUNTAIN | {"answer": "B"}, RIVER | {"answer": "C"}])
    assert main(["check", "slip.jsonl", "--index", "index", "-o", "out.jsonl"]) == 0
    worst, sound = read_jsonl(Path("out.jsonl"))
    assert (worst["id"], worst["findings"], sound["findings"]) == ("河", ["key_contradicted"], [])
    assert worst["doubt"] > 0.5 > sound["doubt"] and "disagrees_with_key" in worst["flags"]


@pytest.mark.parametrize("previous", ["book.jsonl", "index"])
def test_a_new_edition(capsys, previous):
    changed, same = records(f"check bank.jsonl --textbooks new.jsonl --previous {previous}", capsys)
    assert changed["changes"] == [
        {"old": "青嶼最長的河是白鷺溪。", "new": "青嶼最長的河是紅葉溪。"}
    ]
    assert "evidence_changed" in changed["findings"] and changed["by"] == "甲"
    assert same["changes"] == []
    with api.TextbookQA(textbooks="new.jsonl", reader="lexical") as qa:
        audit = qa.check(api.read_exam("bank.jsonl"), previous=previous)
    assert [one.to_dict() for one in audit] == [changed, same]
    assert [(one.lesson, one.questions) for one in audit.coverage] == [
        ("L1", ("山",)),
        ("L2", ("河",)),
    ]


@pytest.mark.parametrize("lesson", ["L1", "第一課山"])
def test_lessons_bound_a_check_and_restrict_an_answer(capsys, lesson):
    checked = records(f"check bank.jsonl --index index --lessons {lesson}", capsys)
    assert [one["id"] for one in checked if "out_of_scope" in one["findings"]] == ["河"]
    answers = records(f"answer bank.jsonl --index index --lessons {lesson}", capsys)
    assert {cited["document"] for one in answers for cited in one["evidence"]} == {"L1"}


def test_several_indexes_are_restricted_by_the_ids_that_are_shown():
    with Index(Path("index")) as index:
        shelf = CombinedIndex([index], str.lower)
        [hit, *others] = shelf.search_among(["l2"], "青嶼最高的山", 5)
        assert {hit.passage, *(one.passage for one in others)} <= set(lessons_of(shelf)["l2"])
        assert shelf.search_among(["l9"], "青嶼", 5) == []


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--lessons L3", "L1 第一課 山"),
        ("--previous lost.jsonl", "lost.jsonl"),
        ("-o bank.jsonl", "overwritten"),
        ("--previous new.jsonl -o new.jsonl", "overwritten"),
        ("-o out.pdf", ".xlsx"),
    ],
)
def test_bad_input_is_refused(capsys, options, said):
    assert run(f"check bank.jsonl --index index {options}") == 2
    assert said in capsys.readouterr().err


def test_a_stopped_check_repeats_no_question(monkeypatch):
    class Counting:
        fingerprint, read = "counting", 0

        def score(self, question, candidates, evidence):
            self.read += 1
            return [4.0 * (candidate in "".join(evidence)) - 2 for candidate in candidates]

    def stop(*_):
        raise KeyboardInterrupt

    reader, exam = Counting(), api.read_exam("bank.jsonl")
    with api.TextbookQA("index", reader=reader) as qa:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(checking, "write_audit", stop)
            qa.check(exam, output="stopped.csv")
        assert reader.read == 2 and not Path("stopped.csv").exists()
        qa.check(exam, output="stopped.csv")
    assert reader.read == 2 and [path.name for path in Path().glob("*stopped*")] == ["stopped.csv"]


def test_a_check_escalates_unless_the_request_says_not_to():
    with endpoint() as server:
        server.script = [completion('{"answer": "A", "confidence": 0.8}')]
        asks = {"llm_url": server.url, "llm_model": "m", "escalate": True, "escalate_below": 1}
        with api.TextbookQA("index", reader="lexical", **asks) as qa:
            exam = api.read_exam("bank.jsonl")
            qa._engine.varied(escalate=False).check(exam.items)
            assert not server.requests
            assert {one.answer.rule for one in qa.check(exam)} == {"language_model"}

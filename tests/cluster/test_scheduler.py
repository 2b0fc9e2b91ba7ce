"""`answer` and `check` on a scheduler with two workers, and the faults that a user meets there."""

import asyncio
import os
import re
import shutil
import socket
import sys
import threading
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from pipeline import api
from pipeline.cli import demo, main
from pipeline.cluster import connection, dispatch
from pipeline.engine import fingerprints
from pipeline.models.loading import LEXICAL
from pipeline.readers.llm.server import KEY_VARIABLE
from tests.builders import read_jsonl, write_jsonl
from tests.index.corpora import write_lessons
from tests.readers.llm.endpoint import completion, endpoint

QUESTIONS = read_jsonl(demo.EXAM)[::4]
LESSON = QUESTIONS[0]["lesson"]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch, demo_index):
    monkeypatch.chdir(tmp_path)
    write_jsonl(Path("exam.jsonl"), QUESTIONS)
    Path("index").symlink_to(demo_index)


def run(command, *more):
    return main(
        [*command.split()[:1], "exam.jsonl", "--reader=lexical", *command.split()[1:], *more]
    )


def content(path):
    """A workbook records when it was saved."""
    if path.suffix != ".xlsx":
        return path.read_bytes()
    with zipfile.ZipFile(path) as book:
        return {name: book.read(name) for name in book.namelist() if name != "docProps/core.xml"}


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        *(("answer --index index", kind) for kind in ("jsonl", "csv", "xlsx", "html")),
        ("answer --index index --reader bert", "jsonl"),
        (f"answer --index index --lessons {LESSON} --min-confidence 0.9 --language zh-TW", "csv"),
        ("answer --evidence gold", "jsonl"),
        ("answer --textbooks lessons.jsonl --model own", "jsonl"),
        (f"check --index index --lessons {LESSON} --previous lessons.jsonl", "jsonl"),
        ("check --index index", "html"),
    ],
)
def test_the_output_is_that_of_one_process(scheduler, capsys, command, kind):
    write_lessons(Path("lessons.jsonl"))
    shutil.copytree(LEXICAL, "own")
    assert run(f"{command} -o alone.{kind}") == 0
    summary = capsys.readouterr().out
    assert run(f"{command} -o spread.{kind} --cluster {scheduler.address}") == 0
    assert content(Path(f"spread.{kind}")) == content(Path(f"alone.{kind}"))
    assert capsys.readouterr().out == summary


def test_a_language_model_is_asked_by_the_driver_alone(scheduler, monkeypatch, capsys):
    monkeypatch.setenv(KEY_VARIABLE, "sesame")
    write_jsonl(Path("exam.jsonl"), QUESTIONS[:1])
    with endpoint() as server:
        server.script = [completion('{"answer": "A", "confidence": 0.8}')] * 2
        asks = f"answer --index index --llm-url {server.url} --llm-model m"
        for how in ("--escalate --escalate-below 1", "--reader llm"):
            assert run(f"{asks} {how} --cluster {scheduler.address}") == 0
            printed = capsys.readouterr()
            assert '"rule": "language_model"' in printed.out
    assert "The cluster is not used" in printed.err
    assert "sesame" not in (scheduler.folder / "log").read_text()


def reader_that(act):
    class Mentions:
        fingerprint = "1"

        def score(self, question, candidates, evidence):
            act(question)
            return [2.0 * "".join(evidence).count(candidate) - 1 for candidate in candidates]

    return Mentions()


def test_objects_of_ones_own_are_sent_to_the_workers(scheduler):
    texts = [text for question in QUESTIONS for text in question.get("evidence") or ()]

    class Shared:
        def search(self, query, k):
            passages = (api.Passage("textbook", "notes", text, n) for n, text in enumerate(texts))
            return [(passage, len(set(passage.text) & set(query))) for passage in passages]

    asked, exam = [], api.read_exam("exam.jsonl")
    with api.TextbookQA(retriever=Shared(), reader=reader_that(asked.append)) as qa:
        spread = qa.answer(exam, cluster=scheduler.address)
        assert not asked
        assert repr(spread) == repr(qa.answer(exam))


def test_an_object_that_cannot_travel_is_named(scheduler, monkeypatch, tmp_path):
    exam, lock = api.read_exam("exam.jsonl"), threading.Lock()
    Path("only_here.py").write_text("def act(question): pass")
    monkeypatch.syspath_prepend(tmp_path)
    for act, message in (
        (lambda _: lock.locked(), "cannot be sent"),
        (__import__("only_here").act, "lacks a module.*only_here"),
    ):
        qa = api.TextbookQA(evidence="gold", reader=reader_that(act), cluster=scheduler.address)
        with pytest.raises(api.InputError, match=message):
            qa.answer(exam)


def test_a_worker_with_other_parts_is_refused(scheduler, capsys, monkeypatch):
    exam = api.read_exam("exam.jsonl")
    write_lessons(Path("lessons.jsonl"))
    api.build_index("own", textbooks="lessons.jsonl")
    with api.TextbookQA("own", reader="lexical", cluster=scheduler.address) as qa:
        api.build_index("own", textbooks=demo.LESSONS)
        with pytest.raises(api.InputError, match=r"worker tcp://127.0.0.1:\d+: Its index differs"):
            qa.answer(exam)
        shutil.rmtree("own")
        with pytest.raises(api.InputError, match=r"worker .* no index in .* the same paths"):
            qa.answer(exam)
    model = shutil.copytree(LEXICAL, Path("model"))
    qa = api.TextbookQA(evidence="none", reader="lexical", model=model, cluster=scheduler.address)
    (model / "gram_counts.json").write_bytes(qa._engine.model.rarity.file.read_bytes() + b" ")
    with pytest.raises(api.InputError, match="Its model differs"):
        qa.answer(exam)
    monkeypatch.setattr(fingerprints, "_source_digest", lambda: "edited")
    assert run(f"answer --index index -o out.jsonl --cluster {scheduler.address}") == 2
    assert "Its version differs" in capsys.readouterr().err
    assert not list(Path().glob("*out*"))


def test_a_worker_that_computes_other_scores_is_refused(scheduler, capsys, monkeypatch):
    monkeypatch.setattr(fingerprints, "_SAMPLE", replace(fingerprints._SAMPLE, evidence=()))
    assert run(f"answer --evidence none --reader bert --cluster {scheduler.address}") == 2
    assert "Its arithmetic differs" in capsys.readouterr().err


def test_a_question_that_kills_workers_is_flagged_and_retried_alone(scheduler):
    fatal = QUESTIONS[1]["question"]
    write_jsonl(Path("exam.jsonl"), QUESTIONS[:4])
    exam, asked = api.read_exam("exam.jsonl"), []
    deadly = reader_that(lambda question: question == fatal and os._exit(1))
    qa = api.TextbookQA(evidence="gold", reader=deadly, cluster=scheduler.address)
    failed = ["reader_failed" in answer.flags for answer in qa.answer(exam, output="out.jsonl")]
    assert failed == [False, True, False, False]
    qa = api.TextbookQA(evidence="gold", reader=reader_that(asked.append))
    assert all(answer.answer for answer in qa.answer(exam, output="out.jsonl"))
    assert asked == [fatal]


def test_workers_that_always_die_end_the_job():
    class Doomed:
        threads, submitted = 1, 0

        def submit(self, call, keep):
            self.submitted += 1

        def result(self, future):
            raise connection.WorkersDied

    cluster = Doomed()
    with pytest.raises(api.TextbookQAError, match="keep dying"):
        list(dispatch.Dispatch(cluster, list, print).results(range(10**6), 10**6))
    assert cluster.submitted == 4 + 3


def test_a_scheduler_without_workers_and_one_that_ends(bare_scheduler, monkeypatch, capsys):
    command = f"answer --evidence none --cluster {bare_scheduler.address}"
    monkeypatch.setattr(connection, "_SECONDS_FOR_A_FIRST_WORKER", 0.1)
    assert run(command) == 2
    assert "has no workers. Start some" in capsys.readouterr().err
    monkeypatch.setattr(connection, "_await_a_worker", lambda *_: None)
    monkeypatch.setattr(connection, "_SECONDS_TO_CONNECT", 2)
    with monkeypatch.context() as patch:
        patch.setattr(connection, "_SECONDS_WITHOUT_WORKERS", 0)
        assert run(command) == 1
    assert "no workers left" in capsys.readouterr().err
    submit = connection.Cluster.submit

    def ending(*arguments):
        future = submit(*arguments)
        bare_scheduler.processes[0].kill()
        return future

    monkeypatch.setattr(connection.Cluster, "submit", ending)
    assert run(command) == 1
    assert "connection to the scheduler was lost" in capsys.readouterr().err


def test_an_address_where_nothing_listens(monkeypatch, capsys):
    monkeypatch.setattr(connection, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        assert run(f"answer --index index --cluster 127.0.0.1:{ours.getsockname()[1]}") == 2
    said = capsys.readouterr().err
    assert re.search(r"No Dask scheduler answers \((ConnectionRefusedError|Timed out)", said)


def test_a_last_try_that_the_deadline_cuts_short_still_names_a_cause(monkeypatch, capsys):
    async def hanging(*_, **__):
        await asyncio.sleep(60)

    monkeypatch.setattr(connection, "_SECONDS_TO_CONNECT", 0.3)
    monkeypatch.setattr("distributed.comm.tcp.BaseTCPConnector.connect", hanging)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        assert run(f"answer --index index --cluster 127.0.0.1:{ours.getsockname()[1]}") == 2
    assert "No Dask scheduler answers (Timed out" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--cluster lokal", "neither local nor an address"),
        ("--cluster http://127.0.0.1:8787/status", "neither local nor an address"),
        ("--workers 2", "Only a local cluster"),
        ("--cluster local --workers 0", "not above 0"),
        ("--cluster local", 'pip install ".[cluster]"'),
    ],
)
def test_a_mistake_is_named_at_once(monkeypatch, capsys, options, message):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert run(f"check --index index {options}") == 2
    assert message in capsys.readouterr().err

from pathlib import Path

import pytest

from pipeline.cli import fetch, main
from tests.builders import read_jsonl, write_jsonl
from tests.corpus.wikipedia.wikipedia_stand_in import StandIn, api_error
from tests.index.corpora import write_lessons

OUTPUT = Path("corpora/wikipedia-zh-tw.jsonl")


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    stand_in = StandIn()
    monkeypatch.setattr(fetch, "WikipediaClient", stand_in.client)
    monkeypatch.setenv("TEXTBOOK_QA_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return stand_in


def titles():
    return [article["title"] for article in read_jsonl(OUTPUT)]


def test_fetched_articles_accumulate_and_can_be_searched(capsys):
    assert main(["fetch", "玉山", "新高山", "沒有這條"]) == 0
    assert "No article for: 沒有這條" in capsys.readouterr().err
    assert main(["fetch", "濁水溪", "玉山", "--contact", "you@example.org"]) == 0
    assert "1 new, 1 already there" in capsys.readouterr().out
    assert titles() == ["玉山", "浊水溪"]
    assert main(["index", "--wikipedia", str(OUTPUT), "--index", "index"]) == 0
    assert main(["search", "板岩", "--index", "index"]) == 0
    assert "https://zh.wikipedia.org/wiki/玉山\n多板岩。" in capsys.readouterr().out


def test_lessons_and_questions_give_the_topics(site):
    write_lessons(Path("lessons/a.jsonl"), {"a": ["我們昨天去了玉山。"]})
    question = {"question": "哪一條最長？", "options": ["濁水溪", "以上皆是"]}
    write_jsonl(Path("exam.jsonl"), [question])
    assert main(["fetch", "--textbooks", "lessons", "--questions", "exam.jsonl"]) == 0
    searches = [request.url.params.get("srsearch") for request in site.requests]
    assert list(filter(None, searches)) == ["玉山", "浊水溪"]
    assert titles() == ["玉山", "浊水溪"]


def test_a_failed_run_is_resumed(site, capsys):
    site.failures[1] = api_error("badvalue")
    assert main(["fetch", "玉山", "濁水溪"]) == 1
    assert "Run the same command later" in capsys.readouterr().err
    assert not OUTPUT.exists()
    assert main(["fetch", "玉山", "濁水溪"]) == 0
    assert [request.url.params["titles"] for request in site.requests] == [
        *("玉山", "濁水溪", "濁水溪")
    ]


def test_mistakes_are_refused_before_any_request(site):
    before = write_lessons(Path("lessons.jsonl")).read_bytes()
    for arguments in ([], ["玉山", "-o", "a.csv"], ["玉山", "-o", "lessons.jsonl"]):
        assert main(["fetch", *arguments]) == 2
    assert (site.requests, Path("lessons.jsonl").read_bytes()) == ([], before)


def test_two_runs_on_one_output_keep_each_others_articles(monkeypatch):
    look_up = fetch.look_up

    def overtaken(*arguments):
        monkeypatch.setattr(fetch, "look_up", look_up)
        assert main(["fetch", "濁水溪"]) == 0
        return look_up(*arguments)

    monkeypatch.setattr(fetch, "look_up", overtaken)
    assert main(["fetch", "玉山"]) == 0
    assert titles() == ["浊水溪", "玉山"]

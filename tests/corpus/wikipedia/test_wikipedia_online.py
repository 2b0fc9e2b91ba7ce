import os
import time
from types import SimpleNamespace

import httpx
import pytest

from pipeline.corpus.wikipedia import online
from pipeline.corpus.wikipedia.article import Article
from pipeline.errors import InputError, TextbookQAError
from tests.corpus.wikipedia.wikipedia_stand_in import StandIn, api_error


@pytest.fixture
def site():
    return StandIn()


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    """No time passes between requests, so each pause is slept in full."""
    started = time.time() - 1
    monkeypatch.setattr(online, "time", SimpleNamespace(time=lambda: started))


def test_an_article_comes_without_its_references(site, tmp_path):
    assert site.client("zh-tw", tmp_path).article("新高山") == Article(
        "12", "玉山", "https://zh.wikipedia.org/wiki/玉山", "玉山最高。\n多板岩。"
    )


def test_each_variant_is_asked_for_and_cached_apart(site, tmp_path):
    for _ in range(2):
        assert site.client("zh-tw", tmp_path).article("濁水溪").text == "濁水溪是臺灣最長的河。"
        assert site.client("zh-cn", tmp_path).article("濁水溪").text == "浊水溪是台湾最长的河。"
    assert len(site.requests) == 2


def test_absence_is_an_answer_and_is_cached(site, tmp_path):
    client = site.client("zh-tw", tmp_path)
    assert [client.article("無"), client.search("無"), client.search("無")] == [None] * 3
    assert client.article("玉山|濁水溪") is None
    assert len(site.requests) == 2


def test_old_and_broken_cache_files_are_fetched_again(site, tmp_path):
    client = site.client("zh-tw", tmp_path)
    client.search("玉山")
    os.utime(next(tmp_path.glob("*.json")), (0, 0))
    client.search("玉山")
    next(tmp_path.glob("*.json")).write_text('"玉')
    assert client.search("玉山") == "玉山"
    assert len(site.requests) == 3


def test_requests_are_spaced_and_say_who_asks(site, tmp_path):
    client = site.client("zh-tw", tmp_path, contact="teacher@example.org")
    client.article(client.search("濁水"))
    assert site.sleeps == [1]
    agent = site.requests[0].headers["User-Agent"]
    assert agent.startswith("textbook-qa/")
    assert "teacher@example.org" in agent
    with pytest.raises(InputError, match="ASCII"):
        site.client("zh-tw", tmp_path, contact="老師")


@pytest.mark.parametrize("contact", ["", "me"])
def test_without_an_address_no_minute_has_more_than_ten_requests(site, tmp_path, contact):
    site.failures[1] = httpx.Response(503)
    for title in ("玉山", "濁水溪", "無"):  # each in a run of its own, and one of them retried
        site.client("zh-tw", tmp_path, contact=contact).article(title)
    assert len(site.sleeps) == len(site.requests) - 1 == 3
    assert min(site.sleeps) > 6


@pytest.mark.parametrize(
    ("failure", "wait"),
    [
        (httpx.Response(429, headers={"Retry-After": "7"}), 7),
        (httpx.Response(503), 2),
        (httpx.Response(200, text="<html>"), 2),
        (api_error("maxlag"), 2),
        (httpx.ConnectError("refused"), 2),
        (httpx.ReadTimeout("slow"), 2),
        (httpx.ReadError("reset"), 2),
    ],
)
def test_a_passing_failure_is_retried(site, tmp_path, failure, wait):
    site.failures[0] = failure
    assert site.client("zh-tw", tmp_path, contact="a@example.org").search("玉山") == "玉山"
    assert site.sleeps == [wait]


@pytest.mark.parametrize("method", ["search", "article"])
@pytest.mark.parametrize(
    ("failure", "message", "requests"),
    [
        (api_error("cirrussearch-too-busy-error"), "API error cirrussearch", 4),
        (api_error("badvalue"), "API error badvalue", 1),
        (httpx.Response(200, json={"batchcomplete": ""}), "unknown form", 1),
        (httpx.Response(200, json={"query": {}}), "without results", 1),
        (httpx.Response(403), "HTTP 403", 1),
        (httpx.Response(429, headers={"Retry-After": "3600"}), "in 3600 seconds", 1),
    ],
)
def test_an_error_is_never_taken_for_no_results(site, tmp_path, method, failure, message, requests):
    site.failures = dict.fromkeys(range(9), failure)
    with pytest.raises(TextbookQAError, match=message):
        getattr(site.client("zh-tw", tmp_path), method)("玉山")
    assert len(site.requests) == requests
    assert not list(tmp_path.glob("*.json"))

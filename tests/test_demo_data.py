"""The demo's lessons, articles and questions agree with each other and with the rules."""

from collections import Counter

from pipeline.cli import demo
from pipeline.planning.catch_all import Role, role_of
from pipeline.planning.combinations import read_combination
from pipeline.planning.negation import is_negated
from pipeline.records import LETTERS, Question
from tests.builders import read_jsonl

LESSONS, ARTICLES, QUESTIONS = map(read_jsonl, (demo.LESSONS, demo.ARTICLES, demo.EXAM))
SINGLE = [question for question in QUESTIONS if question["type"] == "single"]


def test_sizes_and_unique_ids():
    for records, size in ((LESSONS, 12), (ARTICLES, 20), (QUESTIONS, 80)):
        assert len(records) == len({record["id"] for record in records}) == size
    assert all(lesson["title"] and 5 <= len(lesson["paragraphs"]) <= 7 for lesson in LESSONS)
    assert all(article["text"] and article["url"] == "" for article in ARTICLES)


def test_gold_evidence_is_copied_from_the_named_lesson():
    paragraphs = {lesson["id"]: lesson["paragraphs"] for lesson in LESSONS}
    for question in QUESTIONS:
        assert bool(question["evidence"]) == ("lesson" in question)
        for evidence in question["evidence"]:
            assert any(evidence in text for text in paragraphs[question["lesson"]]), question["id"]


def test_keys_fit_their_questions():
    for question in QUESTIONS:
        key, options = question["answer"], question.get("options", [])
        if question["type"] == "true_false":
            assert key in ("T", "F") and not options
        else:
            assert len(set(options)) == len(options)
            assert set(key) <= set(LETTERS[: len(options)])
            assert (len(key) > 1) == (question["type"] == "multiple")


def test_no_letter_is_a_good_guess():
    counts = Counter(question["answer"] for question in SINGLE)
    assert sorted(counts) == list("ABCD")
    assert max(counts.values()) - min(counts.values()) <= 2


def test_all_and_none_options_are_sometimes_right_and_sometimes_wrong():
    seen = {
        (role_of(option), letter == question["answer"])
        for question in SINGLE
        for letter, option in zip(LETTERS, question["options"], strict=False)
    }
    assert seen == {(role, right) for role in Role for right in (True, False)}


def test_the_rules_find_the_negated_questions_and_combinations():
    assert not any("negated" in question for question in QUESTIONS)
    negated = [question["id"] for question in SINGLE if is_negated(question["question"])]
    assert negated == ["2", "13", "23", "29", "37", "47", "51", "56", "64", "68", "80"]
    found = {
        question["id"]: read_combination(
            Question("", question["question"], (*question["options"],))
        )
        for question in SINGLE
    }
    ordered = {id_: combination.ordered for id_, combination in found.items() if combination}
    assert ordered == {"7": False, "30": False, "36": True, "52": False, "69": False}

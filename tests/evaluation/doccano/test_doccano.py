import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import InputError
from pipeline.evaluation.doccano.files import Marking, read_markings
from pipeline.evaluation.doccano.gold import annotate
from pipeline.evaluation.doccano.text import split, to_task
from pipeline.records import Item, Passage, Question, Source
from pipeline.words import verbatim
from tests.builders import write_jsonl

TEXT = "山很高。||河很長。|||海很深。"
ITEMS = [Item(Question("1", "什麼很長？")), Item(Question("2", "什麼很深？"))]
SPAN = {"start_offset": 6, "end_offset": 10}


@pytest.fixture
def imported(tmp_path):
    def run(*records, items=ITEMS, **options):
        markings = read_markings(write_jsonl(tmp_path / "all.jsonl", records))
        return annotate(items, markings, **options)

    return run


def marked(*spans, text=TEXT, question="1"):
    return {"id": 2, "text": text, "label": [[*s, "SE"] for s in spans], "question_id": question}


def evidence(annotated):
    return [item.evidence for item in annotated.items]


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "annotations": [{"label": 7, **SPAN}], "meta": {"question_id": "1"}},
        {"text": TEXT, "labels": [[6, 10, "SE"]], "meta": {"id": 1}},
        {"data": TEXT, "label": [[6, 10, "SE"]], "question_id": 1},
        {"text": TEXT, "entities": [{"label": "SE", **SPAN}], "relations": [], "question_id": "1"},
        {"text": TEXT, "label": [[6, 10, "SE"]], "qtext": "什麼很長？"},
    ],
)
def test_every_shape(imported, record):
    annotated = imported({"id": 2, **record})
    assert evidence(annotated) == [("河很長。",), None]
    assert annotated.problems == ()


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([(7, 8)], ("河很長。",)),
        ([(4, 12)], ("河很長。",)),
        ([(1, 2), (7, 8)], ("山很高。河很長。",)),
        ([(8, 14)], ("河很長。", "海很深。")),
        ([], None),
    ],
)
def test_every_sentence_touched_is_evidence(imported, spans, expected):
    assert evidence(imported(marked(*spans)))[0] == expected


def test_a_text_without_bars_is_cut_at_its_punctuation(imported):
    assert evidence(imported(marked((5, 6), text="山很高。河很長。")))[0] == ("河很長。",)


@pytest.mark.parametrize(
    ("opening", "span"),
    [
        ("𠀋𠀋𠀋𠀋。", (11, 15)),
        ("𠀋𠀋𠀋𠀋。", (7, 11)),
        ("一\r\n二\r\n三\r\n四。", (10, 14)),
        ("一\r\n二\r\n三\r\n四。", (13, 17)),
    ],
)
def test_the_way_of_counting_is_detected(imported, opening, span):
    annotated = imported(marked(span, text=f"{opening}||河很長。||海很深很深。"))
    assert evidence(annotated)[0] == ("河很長。",)
    assert "a guess" in annotated.problems[0]


def test_the_unit_can_be_given(imported):
    record = marked((9, 10), text="𠀋𠀋𠀋𠀋𠀋。||河很長。")
    assert evidence(imported(record, unit="characters"))[0] == ("河很長。",)
    record = marked((8, 10), text="𠀋𠀋𠀋𠀋𠀋。||河很長。")
    assert evidence(imported(record, unit="utf-16"))[0] == ("𠀋𠀋𠀋𠀋𠀋。",)


@pytest.mark.parametrize("span", [(6, 99), (-1, 3), (9, 7), (4, 6)])
def test_a_lost_span_is_reported_and_proves_nothing(imported, span):
    annotated = imported(marked(span), marked(span, (13, 15), question="2"))
    assert evidence(annotated) == [None, ("海很深。",)]
    assert f"line 1: the span {span[0]}-{span[1]} of question 1 is out" in annotated.problems[0]


def test_unknown_questions_and_erased_evidence_are_reported(imported):
    items = [Item(Question("1", "？"), evidence=("河很長。",))]
    annotated = imported(
        marked(), marked((0, 1), question="9"), items=items, unmarked_means_none=True
    )
    assert "line 2: there is no question '9'" in annotated.problems[0]
    assert "question 1 had gold evidence" in annotated.problems[1]


def test_a_record_with_no_span_keeps_the_evidence_that_there_was(imported):
    items = [Item(Question("1", "？"), evidence=("河很長。",))]
    annotated = imported(marked(), items=items)
    assert (evidence(annotated), annotated.unmarked) == ([("河很長。",)], 1)


@pytest.mark.parametrize("label", ["NO_EVIDENCE", "no evidence", "無依據", "无依据"])
def test_an_annotator_can_say_that_there_is_no_evidence(imported, label):
    annotated = imported(marked() | {"label": [[0, 1, label]]})
    assert (evidence(annotated), annotated.problems) == ([(), None], ())


def test_marked_sentences_outweigh_that(imported):
    annotated = imported(marked() | {"label": [[0, 1, "NO_EVIDENCE"], [6, 8, "SE"]]})
    assert evidence(annotated)[0] == ("河很長。",)
    assert "has both NO_EVIDENCE and marked sentences" in annotated.problems[0]


def test_annotators_in_a_zip_are_joined_and_compared(tmp_path):
    members = {
        "first.jsonl": [marked((6, 8)), marked((13, 14), question="2")],
        "second.jsonl": [marked((0, 1)), marked((14, 17), question="2")],
        "idle.jsonl": [marked(), marked(question="2")],
        "empty.jsonl": [],
    }
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        archive.writestr("__MACOSX/._first.jsonl", b"\0\5\26\7")
        for name, records in members.items():
            archive.writestr(name, "\n".join(map(json.dumps, records)))
    annotated = annotate(ITEMS, read_markings(tmp_path / "download.zip"))
    assert evidence(annotated) == [("山很高。河很長。",), ("海很深。",)]
    [disagreement] = annotated.disagreements
    assert "first.jsonl marked 「河很長。」" in disagreement
    assert "second.jsonl marked 「山很高。」" in disagreement


def test_old_versions_name_annotators_inside_a_record(imported):
    spans = [{**SPAN, "user": 1}, {"start_offset": 13, "end_offset": 14, "user": 2}]
    annotated = imported({"text": TEXT, "annotations": spans, "meta": {"question_id": "1"}})
    assert "user 2 marked 「海很深。」" in annotated.disagreements[0]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"question": "？"}, "line 1: There is no text with a list of labels"),
        (7, "line 1: There is no text with a list of labels"),
        ({"text": TEXT, "label": ["positive"]}, "has no start and end offsets"),
        ({"text": TEXT, "label": [[None, 3, "SE"]]}, "has no start and end offsets"),
        ({"id": 1, "text": TEXT, "label": []}, 'No record has the "question_id"'),
    ],
)
def test_other_files_are_refused(imported, record, message):
    with pytest.raises(InputError, match=message):
        imported(record)


@given(st.lists(st.text("山𠀋a。|\r\n ", max_size=12), min_size=1, max_size=4), st.data())
def test_any_exported_sentence_comes_back(paragraphs, data):
    lesson = [Passage(Source.TEXTBOOK, "lesson", f"河{text}") for text in paragraphs]
    text = to_task(ITEMS[0], lesson, lambda sentence: False)["text"]
    parts = split(text)
    assert parts[-1].paragraph == len(lesson) - 1
    part = data.draw(st.sampled_from(parts))
    marking = Marking("file", verbatim("1"), "file", text, ((part.start, part.end),), "1", "", "")
    annotated = annotate(ITEMS, [marking], "characters")
    assert evidence(annotated)[0] == (text[part.start : part.end].strip(),)

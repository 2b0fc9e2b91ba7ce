import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.checking import marking
from pipeline.checking.editions import Editions, sentences_of
from pipeline.checking.records import Finding, Sentence
from pipeline.checking.revision import Revision
from pipeline.records import Basis, Citation, Evidence, Passage, Source
from tests.builders import RARITY
from tests.checking.made import answered, check, marks, statement

OLD = ("島上的河川短而急。最長的河是濁水溪，全長186.6公里。", "居民可以在溪邊種稻。沿岸盛產西瓜。")


def book(paragraphs):
    return [Passage(Source.TEXTBOOK, "L", text, number) for number, text in enumerate(paragraphs)]


def differences(new, old=OLD):
    forward = Editions(book(old), book(new)).forward
    found = (one for passage in book(old) for one in sentences_of(passage) if forward.differs(one))
    return {one.text: (after := forward.counterpart(one)) and after.text for one in found}


@pytest.mark.parametrize(
    "new",
    [
        OLD[::-1],
        (
            "沿岸盛產西瓜。島上的河川短而急。",
            "最長的河是濁水溪，全長186.6公里。居民可以在溪邊種稻。",
        ),
        (
            "岛上的河川短而急.最长的河是浊水溪,全长１８６．６公里!",
            "居民可以在溪边种稻。沿岸盛产「西瓜」。",
        ),
        ("島上的河川短而急，最長的河是濁水溪。全長 186.6 公里。", "居民可以在溪邊種稻沿岸盛產西瓜"),
        (*OLD, "這是新加的一段。"),
    ],
)
def test_moves_script_width_and_punctuation_are_no_change(new):
    assert not differences(new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("最長的河是濁水溪，全長186.6公里。", "最長的河是高屏溪，全長186.6公里。"),
        ("最長的河是濁水溪，全長186.6公里。", "最長的河是濁水溪，全長18.66公里。"),
        ("最長的河是濁水溪，全長186.6公里。", "最長的河是濁水溪。它全長190公里。"),
        ("最長的河是濁水溪，全長186.6公里。", "最長的河是濁水溪。"),
        ("居民可以在溪邊種稻。", "從前居民可以在溪邊種稻，現在禁止了。"),
        ("沿岸盛產西瓜。", ""),
    ],
)
def test_an_edited_sentence_is_paired_with_what_took_its_place(old, new):
    assert differences([text.replace(old, new) for text in OLD]) == {old: new or None}


@given(st.text("河山不是12，。 Ａa"), st.text("河山不是12，。 Ａa"))
def test_marking_keeps_the_text(one, other):
    for pieces in (marking.edits(one, other), marking.conflict(one, other)):
        assert ["".join(text for text, _ in side) for side in pieces] == [one, other]


def test_where_numbers_conflict_only_they_are_marked():
    sides = marking.conflict("橋到1953年才蓋好，共有三座。", "1952年，一群工人完成了這3座橋。")
    assert list(map(marks, sides)) == [["1953"], ["1952"]]


class Everything:
    def find(self, plan):
        return [Evidence(passage, 0.5) for passage in book(OLD)]


def revised(text, old, new, answer=None):
    paragraphs = book([paragraph.replace(old, new) for paragraph in OLD])
    revision = Revision(Editions(book(OLD), paragraphs), Everything(), RARITY)
    silent = answered("T", 0.6, "TF", basis=Basis.GENERAL_KNOWLEDGE, evidence=(), judgments=())
    return check(statement(text), answer or silent, revision=revision)


def test_only_the_questions_that_rest_on_an_edit_are_found():
    checked = revised("濁水溪是最長的河。", "濁水溪", "高屏溪")
    assert checked.findings[-1] is Finding.EVIDENCE_CHANGED
    assert [marks(quote.pieces) for quote in checked.remarks[-1].quotes] == [["濁水溪"], ["高屏溪"]]
    neighbour = revised("島上的河川又短又急。", "濁水溪", "高屏溪")
    assert not neighbour.changes and neighbour.doubt < checked.doubt


def test_evidence_that_vanished():
    checked = revised("沿岸出產很多西瓜。", "沿岸盛產西瓜。", "")
    assert checked.findings[-1] is Finding.EVIDENCE_REMOVED
    assert [(one.old.text, one.new) for one in checked.changes] == [("沿岸盛產西瓜。", None)]


def test_a_question_that_echoes_only_the_new_words_is_found_through_its_answer():
    sentence = "沿岸盛產芒果。"
    passage = book([OLD[0], OLD[1].replace("西瓜", "芒果")])[1]
    answer = answered("T", letters="TF", evidence=(Citation(passage, sentence, 1, sentence),))
    [change] = revised("這裡有芒果。", "西瓜", "芒果", answer).changes
    assert (change.old.text, change.new) == ("沿岸盛產西瓜。", Sentence(sentence, passage))

from hypothesis import given
from hypothesis import strategies as st

from pipeline.evidence.excerpts import excerpt
from pipeline.records import Hit, Passage, Source
from pipeline.text.folding import fold
from tests.builders import plan_of

FILLER = "春天的田野開滿了花。" * 20


def hit(text, score=1.0, source=Source.TEXTBOOK):
    return Hit(Passage(source, "lesson", text), score)


@given(
    st.lists(st.tuples(st.text("濁水溪河長。，…\na", max_size=200), st.floats(0, 1)), max_size=5),
    st.integers(-5, 300),
)
def test_excerpts_are_the_authors_words_and_fit_the_budget(passages, budget):
    cited = excerpt(plan_of(), [hit(*passage) for passage in passages], budget)
    assert sum(len(fold(citation.text)) for citation in cited) <= max(budget, 0)
    assert all(citation.text and citation.text in citation.passage.text for citation in cited)


def test_the_sentence_that_bears_survives_deep_in_a_long_passage():
    [cited] = excerpt(plan_of(), [hit(f"{FILLER}最長的河是濁水溪。{FILLER}")], 30)
    assert "最長的河是濁水溪。" in cited.text


def test_text_without_punctuation_is_still_read():
    [cited] = excerpt(plan_of(), [hit("花" * 500 + "最長的河是濁水溪" + "草" * 500)], 100)
    assert "濁水溪" in cited.text


def test_gold_evidence_that_fits_is_kept_whole():
    assert excerpt(plan_of(), [hit(FILLER, source=Source.GOLD)], 256)[0].text == FILLER


def test_a_groups_passage_comes_first_and_an_unlikely_hit_is_left_out():
    hits = [hit("濁水溪很長。", 0.6), hit("今天天氣很好。", 0.002)]
    cited = excerpt(plan_of(passage="河川由山地流向大海。"), hits, 256)
    assert [citation.passage.source for citation in cited] == [Source.EXAM, Source.TEXTBOOK]

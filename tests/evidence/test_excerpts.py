from hypothesis import given
from hypothesis import strategies as st

from pipeline.answering.prompting import prompt_for
from pipeline.records import Evidence, Passage, Source
from pipeline.text.folding import fold
from tests.builders import RARITY, plan_of

FILLER = "春天的田野開滿了花。" * 20


def hit(text, score=1.0, source=Source.TEXTBOOK):
    return Evidence(Passage(source, "lesson", text), score)


def cut(plan, found, budget):
    return prompt_for(RARITY, plan, found, budget).evidence


@given(
    st.lists(st.tuples(st.text("濁水溪河長。，…\na", max_size=200), st.floats(0, 1)), max_size=5),
    st.integers(-5, 300),
    st.sampled_from(["最長的河是哪一條？", "何者正確？"]),
)
def test_excerpts_are_the_authors_words_and_fit_the_budget(passages, budget, stem):
    cited = cut(plan_of(stem), [hit(*passage) for passage in passages], budget)
    assert sum(len(fold(citation.text)) for citation in cited) <= max(budget, 0)
    assert all(citation.text and citation.text in citation.passage.text for citation in cited)


def test_the_sentence_that_bears_survives_deep_in_a_long_passage():
    [cited] = cut(plan_of(), [hit(f"{FILLER}最長的河是濁水溪。{FILLER}")], 30)
    assert "最長的河是濁水溪。" in cited.text


def test_text_without_punctuation_is_still_read():
    [cited] = cut(plan_of(), [hit("花" * 500 + "最長的河是濁水溪" + "草" * 500)], 100)
    assert "濁水溪" in cited.text


def test_gold_evidence_that_fits_is_kept_whole():
    assert cut(plan_of(), [hit(FILLER, source=Source.GOLD)], 256)[0].text == FILLER


def test_a_groups_passage_comes_first_and_an_unlikely_hit_is_left_out():
    hits = [hit("濁水溪很長。", 0.6), hit("今天天氣很好。", 0.002)]
    cited = cut(plan_of(passage="河川由山地流向大海。"), hits, 256)
    assert [citation.passage.source for citation in cited] == [Source.EXAM, Source.TEXTBOOK]


def test_each_claim_of_a_stem_without_a_subject_is_read_with_its_own_sentence():
    plan = plan_of("下列敘述何者正確？", ["東村靠捕魚維生", "西村出產茶葉"])
    found = [
        Evidence(Passage(Source.TEXTBOOK, "east", "東村的人出海捕魚。"), 0.9, (0.9, 0.0)),
        Evidence(Passage(Source.TEXTBOOK, "west", "西村的茶葉很香。"), 0.4, (0.0, 0.4)),
    ]
    prompt = prompt_for(RARITY, plan, found, 256)
    assert [prompt.evidence_for(at) for at in (0, 1)] == [(cited,) for cited in prompt.evidence]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.text.folding import fold, grams, sentences


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("臺灣的河流", "台湾的河流"),
        ("裡面有甚麼汙染", "裏面有什么污染"),
        ("跟著", "跟着"),
        ("⼭⽔⻄⺠⻑", "山水西民長"),
        ("社 會 領 域", "社會領域"),
        ("ＷＴＯ，２００２（年）？", "wto,2002(年)?"),
    ],
)
def test_spellings_of_the_same_words_fold_alike(one, other):
    assert fold(one) == fold(other)


def test_folding_loses_nothing_after_a_nul_or_a_broken_character():
    assert fold("玉山\0雪山\ud800臺灣").endswith("雪山?台湾")


@given(st.text("山水。！？；」\n .a3"))
def test_sentences_join_back_into_the_text(text):
    assert "".join(sentences(text)) == text


def test_a_closing_quote_and_a_decimal_stay_in_their_sentence():
    assert sentences("他說：「走吧。」路長3.5公里") == ["他說：「走吧。」", "路長3.5公里"]


def test_grams_never_cross_punctuation():
    assert grams("玉山,高3952米") == ["玉", "山", "玉山", "高", "3952", "米"]

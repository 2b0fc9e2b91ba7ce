import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.models.loading import shipped_calibration
from pipeline.readers.base import Scores
from pipeline.records import Item, Key, Question, QuestionType
from pipeline.selection.blend import select_blended
from pipeline.selection.precedents import Precedents
from pipeline.training.precedents import write_precedents
from tests.builders import prompt_of

ITEMS = [
    Item(Question("1", "端午節要吃什麼？", ("月餅", "粽子", "湯圓")), Key(("B",))),
    Item(Question("2", "哪一個不是離島？", ("澎湖", "南投", "以上皆是")), Key(("B",))),
    Item(Question("3", "郵差負責送信。", type=QuestionType.TRUE_FALSE), Key(("T",))),
    Item(Question("4", "法官負責救火。", type=QuestionType.TRUE_FALSE), Key(("F",))),
    Item(Question("5", "誰在田裡？", ("農夫", "機師")), Key(("A",)), evidence=("鹽田靠日曬。",)),
]


@pytest.fixture(scope="module")
def precedents(tmp_path_factory):
    file = tmp_path_factory.mktemp("precedents") / "precedents.npz"
    write_precedents(ITEMS, file)
    return Precedents(file)


@pytest.mark.parametrize(
    ("stem", "like", "unlike", "link"),
    [
        ("端午节吃什么食物？", "粽子", "月饼", "held"),
        ("端午節吃什麼食物？", "月餅", "粽子", "failed"),
        ("粽子是哪天吃的？", "端午節", "中秋", "reversed"),
        ("哪一個是離島？", "澎湖", "南投", "held"),
        ("誰負責送信？", "郵差", "法官", "said"),
        ("鹽田靠什麼？", "日曬", "農夫", "said"),
    ],
)
def test_a_reworded_question_recalls_its_precedent(precedents, stem, like, unlike, link):
    recalled, other = precedents.features(stem, [like, unlike])
    assert recalled[f"precedent_{link}"] > 1
    assert other[f"precedent_{link}"] == 0


def test_a_false_statement_is_not_remembered(precedents):
    [row] = precedents.features("救火", ["法官"])
    assert set(row.values()) == {0}


@given(st.text(), st.lists(st.text("端午節粽子 ?a", max_size=5), min_size=1, max_size=4))
def test_any_claim_is_scored_on_its_own(precedents, stem, claims):
    rows = precedents.features(stem, claims)
    assert rows == [precedents.features(stem, [claim])[0] for claim in claims]
    assert all(0 <= value < 20 for row in rows for value in row.values())


def test_precedents_break_a_tie_and_yield_to_the_evidence():
    def answer(evidence, *logits):
        prompt = prompt_of("端午節要吃什麼？", ("月餅", "粽子", "湯圓"), evidence)
        return select_blended(shipped_calibration(), prompt, Scores(logits, logits)).answer

    assert answer("", 0, 0, 0) == "B"
    assert answer("在這個村子，端午節要吃湯圓。", -3, -3, 3) == "C"

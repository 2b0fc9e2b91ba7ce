import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import InputError
from pipeline.records import Item, Key, Question, QuestionType
from pipeline.selection.blend import select_blended
from pipeline.selection.precedents import Precedents
from pipeline.training.precedents import write_precedents
from tests.builders import prompt_of, signs_of
from tests.selection.weights import HAND_SET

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


def test_a_false_statement_is_remembered_only_as_false(precedents):
    [row] = precedents.features("救火", ["法官"])
    assert {name for name, value in row.items() if value > 0} == {
        "precedent_failed",
        "closest_failed",
    }


def test_the_word_that_tells_twins_apart_is_learnt_from_questions_that_are_not_kept(tmp_path):
    twins = [
        Item(Question("", f"{who}{verb}遵守交通規則。", type=QuestionType.TRUE_FALSE), Key((key,)))
        for who in ("行人", "司機", "學生")
        for verb, key in (("應該", "T"), ("懶得", "F"))
    ]
    write_precedents(ITEMS, tmp_path / "table.npz", twins)
    true, false = Precedents(tmp_path / "table.npz").features("", ["乘客應該排隊", "乘客懶得排隊"])
    assert true.pop("association") > 0 > false.pop("association")
    assert not any(true.values())


@given(st.text(), st.lists(st.text("端午節粽子 ?a", max_size=5), min_size=1, max_size=4))
def test_any_claim_is_scored_on_its_own(precedents, stem, claims):
    rows = precedents.features(stem, claims)
    assert rows == [precedents.features(stem, [claim])[0] for claim in claims]
    assert all(abs(row.pop("association")) < 20 for row in rows)
    assert all(0 <= value < 20 for row in rows for value in row.values())


@pytest.mark.parametrize(
    ("question", "logits", "recalled", "read"),
    [
        ({"options": ("月餅", "粽子", "湯圓")}, (0, 0, 1), "B", "C"),
        ({"options": ("月餅", "粽子", "湯圓"), "type": "multiple"}, (-1, -1, 1), "B", "C"),
        ({"stem": "郵差負責送信。", "options": (), "type": "true_false"}, (-1,), "T", "F"),
    ],
)
def test_precedents_count_only_where_the_evidence_is_silent(
    precedents, question, logits, recalled, read
):
    fields = {
        "stem": "端午節要吃什麼？",
        **question,
        "type": QuestionType(question.get("type", "single")),
    }
    for evidence, answer in (("", recalled), ("這個村子另有規矩。", read)):
        signs = signs_of(prompt_of(evidence=evidence, **fields), *logits, precedents=precedents)
        assert select_blended(HAND_SET, signs).answer == answer


def test_a_file_that_is_cut_short_or_lacks_a_part_is_named(precedents, tmp_path):
    (tmp_path / "cut.npz").write_bytes(precedents.file.read_bytes()[:1000])
    np.savez(tmp_path / "lacking.npz", codes=np.arange(3))
    for name in ("cut.npz", "lacking.npz"):
        with pytest.raises(InputError, match=name):
            Precedents(tmp_path / name).features("端午節要吃什麼？", ["粽子"])

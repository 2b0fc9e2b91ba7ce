import pytest

from pipeline.planning.affirming import affirmative, names_a_subject, without_formula


@pytest.mark.parametrize(
    ("stem", "affirmed"),
    [
        ("下列何者不是水庫的用途？", "下列何者是水库的用途?"),
        ("關於不動產的敘述，何者錯誤？", "关于不动产的叙述,何者正确?"),
        ("哪一項和颱風無關？", "哪一项和台风有关?"),
        ("村裡沒有電的時候，哪一樣無法使用？", "村里没有电的时候,哪一样能使用?"),
        ("哪個港口沒有燈塔？", "哪个港口有灯塔?"),
    ],
)
def test_only_the_negator_that_asks_is_lifted(stem, affirmed):
    assert affirmative(stem) == affirmed


@pytest.mark.parametrize(
    "stem",
    ["下列敘述何者正確？", "以下说法中，不正确的是（　　）", "請問哪一個選項有誤？（2分）", ""],
)
def test_a_formula_names_no_subject(stem):
    assert not names_a_subject(stem)


@pytest.mark.parametrize(
    "stem", ["關於糖業，下列敘述何者正確？", "下列何者是島？", "Which is true?"]
)
def test_any_other_word_is_a_subject(stem):
    assert names_a_subject(stem)


@pytest.mark.parametrize(
    ("stem", "lead"),
    [
        ("關於糖業，下列敘述何者正確？", "糖业,"),
        ("下列有關糖業的敘述，何者錯誤？", "糖业,"),
        ("河水上漲時，哪些地方會淹水？", None),
        ("島上最高的山，是哪一個？", None),
    ],
)
def test_only_a_closing_formula_is_dropped(stem, lead):
    assert without_formula(stem) == lead

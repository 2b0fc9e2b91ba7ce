import pytest

from pipeline.planning.plan import make_plan
from pipeline.readers.genmc.scripts import in_script_of
from pipeline.records import Question

TRADITIONAL, SIMPLIFIED = "臺灣的港口在哪裡？", "台湾的港口在哪里？"


@pytest.mark.parametrize(
    ("stem", "clue", "source", "shown"),
    [
        (TRADITIONAL, "台南渔港", "", "臺南漁港"),
        (SIMPLIFIED, "台南渔港", "", "台南渔港"),
        (SIMPLIFIED, "臺南漁港", "船停在臺南漁港。", "台南渔港"),
        (TRADITIONAL, "干部", "班级选出干部。", "幹部"),
        (TRADITIONAL, "村里", "鄉鎮之下還有村里。", "村里"),
        ("何者是水果？", "鳳梨", "鳳梨很甜。", "鳳梨"),
        ("台灣的漁港在哪裡？", "台南", "", "台南"),
    ],
)
def test_a_clue_is_shown_in_the_script_of_its_question(stem, clue, source, shown):
    assert in_script_of(make_plan(Question("1", stem, ("山", "海"))), clue, source) == shown

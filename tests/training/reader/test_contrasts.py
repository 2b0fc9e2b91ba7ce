import random
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.answering.prompting import prompt_for
from pipeline.errors import InputError
from pipeline.records import Item, Key, Question, Verdict
from pipeline.training.reader.contrasts import contrast
from pipeline.training.reader.examples import SILENT
from pipeline.training.reader.groups import Group, read_groups
from pipeline.training.reader.sampling import Sampler
from tests.builders import RARITY, write_jsonl

GROUP = Group(
    "橋很老。橋是糖廠蓋的。",
    "糖廠",
    "鄉民",
    "這座橋的建造者是糖廠",
    "這座橋的建造者是鄉民",
    "橋很寬",
)


@given(st.integers(0, 200), st.sampled_from(["", "關於這座橋，何者正確？"]))
def test_every_verdict_follows_from_the_text_that_is_shown(seed, stem):
    examples = contrast(
        replace(GROUP, question=stem),
        lambda plan, found: prompt_for(RARITY, plan, found, 100),
        lambda plan, text: [],
        random.Random(seed),
    )
    assert [one.prompt.evidence[0].text for one in examples[:2]] == list(GROUP.editions)
    for example in examples:
        text = example.prompt.evidence[0].text
        for claim, verdicts in zip(example.prompt.candidates, example.verdicts, strict=True):
            if "蓋的" not in text or claim[0] in "橋桥":
                assert verdicts == {Verdict.NOT_STATED}
            elif ("糖" in claim) == ("糖" in text):
                assert verdicts == {Verdict.SUPPORTED}
            else:
                assert verdicts == {Verdict.CONTRADICTED}


def test_an_edit_that_is_cut_from_the_evidence_settles_nothing():
    group = replace(GROUP, text="這座橋的建造者很有名。" + "河水很清。" * 30 + "是糖廠。")
    examples = contrast(
        group,
        lambda plan, found: prompt_for(RARITY, plan, found, 24),
        lambda *_: [],
        random.Random(0),
    )
    assert {verdicts for one in examples for verdicts in one.verdicts} == {SILENT}


def test_what_cannot_be_read_or_has_two_keys_is_not_learnt_from():
    sampler = Sampler(lambda stem, candidates: 100 - len(stem), 50, RARITY, None)
    question = Question("1", "哪一個是水果？", ("香蕉", "蘋果", "石頭"))
    assert sampler.can_learn_from(GROUP) and sampler.can_learn_from(Item(question, Key(("A",))))
    assert not sampler.can_learn_from(replace(GROUP, question="山" * 200))
    assert not sampler.can_learn_from(Item(question, Key(("A", "B"))))


@pytest.mark.parametrize(
    ("changed", "message"), [({"old": "鐵路"}, "changes nothing"), ({"text": None}, "needs the")]
)
def test_a_faulty_group_is_named_by_its_line(tmp_path, changed, message):
    sound = {name: getattr(GROUP, name) for name in Group.__slots__}
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        list(read_groups(write_jsonl(tmp_path / "groups.jsonl", [sound, sound | changed])))


def test_the_projects_own_groups_are_sound():
    files = sorted((Path(__file__).parents[3] / "annotations" / "contrasts").glob("*.jsonl"))
    groups = [group for file in files for group in read_groups(file)]
    assert len({group.text for group in groups}) > 3000
    assert all(group.true_before != group.true_after for group in groups)

"""The shipped reader, on both runtimes."""

import json
import shutil
from dataclasses import replace

import pytest

from pipeline.errors import InputError
from pipeline.files import cache_folder
from pipeline.models.loading import load_model
from pipeline.readers.bert.folder import SHIPPED, SHIPPED_WHOLE, open_model
from pipeline.records import QuestionType
from pipeline.selection.decision import most_likely, sigmoid, softmax
from tests.builders import RIVERS, prompt_of

EVIDENCE = "濁水溪是臺灣最長的河川，高屏溪則是流域面積最大的河川。"
PROMPTS = [
    prompt_of("臺灣哪一條河川最長？", evidence=EVIDENCE),
    prompt_of(
        "水庫有什麼用處？", ["製造噪音", "引來地震", "供應飲水"], "水庫把雨存起來，給人們喝。"
    ),
    prompt_of("撿到別人的錢包該怎麼辦？", ["交給警察", "據為己有", "丟進水溝"], ""),
]


@pytest.fixture(scope="module")
def full():
    return load_model(runtime="torch").reader


@pytest.fixture(scope="module")
def fast():
    return load_model(runtime="int8").reader


def test_it_reads_where_word_overlap_cannot(fast):
    assert [most_likely(one.choice) for one in fast.score(PROMPTS)] == [1, 2, 0]


def test_the_whole_reader_that_is_shipped_beside_it_reads_too():
    whole = load_model(model=str(SHIPPED_WHOLE)).reader
    assert [most_likely(one.choice) for one in whole.score(PROMPTS)] == [1, 2, 0]
    assert open_model(SHIPPED).architecture == replace(
        open_model(SHIPPED_WHOLE).architecture, trimmed=True
    )


def test_the_papers_layout_reads_too():
    prompts = [prompt_of(evidence=f"最長的河是{river}。") for river in RIVERS]
    scores = load_model(layout="per-option").reader.score([*prompts, PROMPTS[2]])
    assert [most_likely(one.choice) for one in scores] == [0, 1, 2, 0]


def test_int8_stays_close_to_full_precision(full, fast):
    for exact, quick in zip(full.score(PROMPTS), fast.score(PROMPTS), strict=True):
        assert softmax(quick.choice) == pytest.approx(softmax(exact.choice), abs=0.1)
        for rounded, logit in zip(quick.entailment, exact.entailment, strict=True):
            assert sigmoid(rounded) == pytest.approx(sigmoid(logit), abs=0.2)


def test_a_batch_gives_each_question_the_scores_that_it_has_alone(full):
    for together, prompt in zip(full.score(PROMPTS), PROMPTS, strict=True):
        assert together.choice == pytest.approx(full.score([prompt])[0].choice, abs=0.02)


def test_the_order_of_the_options_changes_no_score(full):
    straight, turned = full.score([prompt_of(), prompt_of(options=RIVERS[::-1])])
    assert turned.entailment[::-1] == pytest.approx(straight.entailment, abs=0.02)
    assert turned.contradicted[::-1] == pytest.approx(straight.contradicted, abs=0.02)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("這座吊橋由糖廠出資興建，完工後交給鄉公所管理。", 0),
        ("這座吊橋由鄉公所出資興建，完工後交給糖廠管理。", 1),
        ("這座吊橋就在糖廠旁邊，假日有許多遊客。", 2),
    ],
)
def test_the_text_decides_among_the_three_verdicts(fast, text, verdict):
    claim = prompt_of("蓋吊橋的錢是糖廠付的。", (), text, type=QuestionType.TRUE_FALSE)
    [scores] = fast.score([claim])
    assert most_likely([*scores.supported, *scores.contradicted, 0]) == verdict


def test_cached_weights_that_would_still_load_are_seen_to_be_damaged(fast, tmp_path, monkeypatch):
    copied = tmp_path / "快取" / "readers"
    shutil.copytree(cache_folder("readers"), copied)
    monkeypatch.setenv("TEXTBOOK_QA_CACHE", str(copied.parent))
    file = copied / f"{fast.fingerprint.removesuffix('-one-pass')}.weights"
    with file.open("rb+") as weights:
        weights.seek(file.stat().st_size * 9 // 10)
        weights.write(bytes(file.stat().st_size // 100))
    assert load_model(runtime="int8").reader.score(PROMPTS) == fast.score(PROMPTS)


def test_a_damaged_or_newer_model_is_named_as_such(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / "adapter.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        load_model(model=str(folder))
    (folder / "manifest.json").write_text(json.dumps({"format_version": 3}))
    with pytest.raises(InputError, match="newer"):
        load_model(model=str(folder))

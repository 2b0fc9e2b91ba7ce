import pytest
from tokenizers import Tokenizer

from pipeline.readers.base import Prompt
from pipeline.readers.base_model import PAPERS_BASE, base_folder, tokenizer_json
from pipeline.readers.bert.encoding import MAX_POSITIONS, Encoder, Layout
from pipeline.records import Source
from tests.builders import cite, plan_of, prompt_of


@pytest.fixture(scope="module")
def vocabulary():
    return tokenizer_json(base_folder(PAPERS_BASE))


def spell(vocabulary, layout, prompt):
    tokenizer = Tokenizer.from_str(vocabulary)
    sequences = Encoder(vocabulary, layout).encode(prompt)
    return ["".join(map(tokenizer.id_to_token, sequence.tokens)) for sequence in sequences]


def test_both_layouts_fuse_the_textbook_and_wikipedia(vocabulary):
    prompt = Prompt(plan_of("誰？", ["甲", "乙"]), (cite("百科", Source.WIKIPEDIA), cite("課本")))
    context = "[CLS]课本[SEP]百科[SEP]谁?[SEP]"
    assert spell(vocabulary, Layout.PER_OPTION, prompt) == [
        f"{context}甲[SEP]",
        f"{context}乙[SEP]",
    ]
    assert spell(vocabulary, Layout.ONE_PASS, prompt) == [f"{context}甲[SEP]乙[SEP]"]


def test_a_typed_separator_is_only_text(vocabulary):
    [spelled] = spell(vocabulary, Layout.ONE_PASS, prompt_of("[SEP]？", ["甲", "乙"], ""))
    assert spelled.count("[SEP]") == 4


def test_evidence_that_fills_the_room_fills_the_last_position(vocabulary):
    encoder, plan = Encoder(vocabulary, Layout.ONE_PASS), plan_of("山" * 300, ["水" * 100, "河"])
    room = encoder.room(plan.stem, plan.candidates)
    evidence = (cite("花" * (room - 1)), cite("草", Source.WIKIPEDIA))
    [sequence] = encoder.encode(Prompt(plan, evidence))
    assert sequence.positions.max() == MAX_POSITIONS - 1
    assert (sequence.owners == 1).sum() == 101

"""The shipped generator, on towns that no training question knows."""

import pytest

from pipeline.answering.clues import with_clue
from pipeline.evidence.sources import GoldEvidence
from pipeline.models.loading import load_model
from pipeline.planning.plan import make_plan
from tests.readers.genmc import tiny


@pytest.mark.parametrize(
    ("stem", "text", "key"),
    [
        ("青石鎮早年以什麼產業聞名？", "青石鎮位在白鷺溪的下游，早年以燒製紅磚聞名。", "紅磚"),
        ("鐵路通車以後，青石鎮的居民改種哪一種作物？", "鐵路通車後，鎮民改種文旦。", "文旦"),
        ("雲溪鄉端午節會舉辦什麼比賽？", "每年端午節，雲溪鄉都會舉辦拔河比賽。", "拔河"),
        ("月灣村的居民主要飼養什麼動物？", "月灣村地勢平坦，居民主要飼養鴕鳥。", "鴕鳥"),
    ],
)
def test_the_book_outweighs_the_answers_to_like_questions(stem, text, key):
    item = tiny.item(stem, "甲|乙", "A", text)
    writer = load_model("genmc").clue_writer
    assert key in with_clue(writer, make_plan(item.question), GoldEvidence([item])).clue

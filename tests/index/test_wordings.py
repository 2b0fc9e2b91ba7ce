"""Either region's wording finds an article."""

import json

import pytest

from pipeline.index.build import build_index
from pipeline.index.opened import Index
from pipeline.records import Source
from tests.index.corpora import write_articles

PAGES = {
    "矽": "{{地区用词|cn=硅|tw=矽}}是元素。",
    "交通": "{{NoteTA|1=zh-cn:出租车;zh-tw:計程車}}\n計程車是黃色的。\n\n火車很長。",
}
ARTICLES = {
    "光": "-{zh-cn:激光;zh-tw:雷射}-很亮。",
    "港": "悉尼有歌剧院。",
    "島": "紐西蘭多羊。",
    "湖": "乍得有湖。",
}
CIRRUS = [
    {"index": {"_id": "9"}},
    {"title": "馬鈴薯", "text": "塊莖可食。", "redirect": [{"namespace": 0, "title": "土豆"}]},
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    root = tmp_path_factory.mktemp("wordings")
    pages = (
        f"<page><title>{title}</title><revision><text>{text}</text></revision></page>"
        for title, text in PAGES.items()
    )
    (root / "dump.xml").write_text("".join(pages), encoding="utf-8")
    (root / "zhwiki-cirrussearch-content.json").write_text("\n".join(map(json.dumps, CIRRUS)))
    write_articles(root / "articles.jsonl", ARTICLES)
    build_index(root / "index", wikipedia=[root])
    with Index(root / "index") as opened:
        yield opened


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("硅 矽", "矽是元素。"),
        ("出租车 計程車", "計程車是黃色的。"),
        ("激光 雷射", "雷射很亮。"),
        ("悉尼 雪梨", "悉尼有歌剧院。"),
        ("新西兰 紐西蘭", "紐西蘭多羊。"),
        ("土豆 馬鈴薯", "塊莖可食。"),
    ],
)
def test_either_word_finds_the_passage_and_no_other(index, words, text):
    for word in words.split():
        assert [hit.passage.text for hit in index.search(Source.WIKIPEDIA, word, 5)] == [text]


def test_a_place_inside_another_name_is_not_that_place(index):
    assert index.search(Source.WIKIPEDIA, "查德", 5)
    assert not index.search(Source.WIKIPEDIA, "理查德", 5)

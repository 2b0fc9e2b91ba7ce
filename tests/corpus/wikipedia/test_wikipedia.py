import bz2
import gzip
import io
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from pipeline.corpus.wikipedia import bzip2
from pipeline.corpus.wikipedia.article import Article, article_url
from pipeline.corpus.wikipedia.files import is_wikipedia_file, read_articles, read_pages
from pipeline.corpus.wikipedia.passages import LONGEST_PASSAGE, article_passages
from pipeline.corpus.wikipedia.variants import Wordings
from pipeline.errors import InputError
from pipeline.index.build import build_index
from pipeline.records import Passage, Source
from tests.index.corpora import parquet_bytes

URL = "https://zh.wikipedia.org/wiki/玉山"
RECORD = {"id": "13", "url": URL, "title": "玉山", "text": "玉山\n\n玉山（）高3952公尺。\n在南投。"}
JSON_LINES = json.dumps(RECORD, ensure_ascii=False) + "\n"
CIRRUS_PAGE = {"namespace": 0, "wiki": "zhwiki", "title": "玉山", "text": RECORD["text"]}
EXTRACTED = f'<doc id="13" url="{URL}" title="玉山">\n{RECORD["text"]}\n</doc>\n'


def page(
    title="玉山", text="'''玉山'''（{{音|a}}）高3952公尺。\n\n在[[南投]]。", more="<ns>0</ns>"
):
    revisions = f"<revision><text>舊</text></revision><revision><text>{text}</text></revision>"
    return f"<page><title>{title}</title>{more}<id>13</id>{revisions}</page>\n"


def dump(*pages):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n<siteinfo>'
        f"<base>https://zh.wikipedia.org/wiki/W:H</base></siteinfo>\n{''.join(pages)}</mediawiki>"
    )


def cirrus(*pages):
    lines = (line for page in pages for line in ({"index": {"_type": "_doc", "_id": "13"}}, page))
    return "".join(json.dumps(line) + "\n" for line in lines)


def written(tmp_path, data):
    path = tmp_path / "source"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def passages_of(article):
    return article_passages(article, Wordings())


def read(tmp_path, data):
    return list(map(passages_of, read_articles(written(tmp_path, data))))


def built(tmp_path, data):
    return build_index(tmp_path / "index", wikipedia=[written(tmp_path, data)]).files[0]


def two_streams(data):
    return bz2.compress(data[:40]) + bz2.compress(data[40:])


@pytest.mark.parametrize("pack", [bytes, two_streams, gzip.compress, b"\xef\xbb\xbf".__add__])
@pytest.mark.parametrize(
    "text",
    [
        JSON_LINES,
        json.dumps([RECORD], indent=1),
        EXTRACTED,
        dump(page()),
        page(),
        cirrus(CIRRUS_PAGE),
    ],
)
def test_every_format_gives_the_same_passages(tmp_path, text, pack):
    assert read(tmp_path, pack(text.encode())) == [
        [
            Passage(Source.WIKIPEDIA, "13", "玉山高3952公尺。", 0, "玉山", url=URL),
            Passage(Source.WIKIPEDIA, "13", "在南投。", 1, "玉山", url=URL),
        ]
    ]


def test_parquet_gives_them_too(tmp_path):
    rows = [RECORD | {"id": 13, "views": 5}, {"id": 14, "title": "空"}]
    assert read(tmp_path, parquet_bytes(rows)) == [*read(tmp_path, JSON_LINES), []]


def test_what_a_cirrus_dump_holds_besides_articles_is_counted(tmp_path):
    pages = [CIRRUS_PAGE | {"namespace": 14}, {"namespace": 0, "title": "新高山"}, CIRRUS_PAGE]
    file = built(tmp_path, cirrus(*pages))
    assert file.documents == 1
    assert file.notes == ("left out pages of other namespaces: 1", "left out redirects: 1")


def test_what_is_not_an_article_is_counted(tmp_path):
    pages = [
        page("新高山", "x", '<ns>0</ns><redirect title="玉山"/>'),
        page("八通關山", "#重定向 [[玉山]]"),
        page("Talk:玉山", "討論", "<ns>1</ns>"),
        page("空", "{{小作品}}"),
        page(),
    ]
    file = built(tmp_path, dump(*pages))
    assert (file.documents, file.passages) == (1, 2)
    assert list(file.notes) == [
        "left out redirects: 2",
        "left out pages of other namespaces: 1",
        "left out articles without text: 1",
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("只是一些文字", "not a Wikipedia file"),
        ("<html><body/></html>", "has no article"),
        (JSON_LINES + "{oops\n", "line 2: This is not valid JSON"),
        (JSON_LINES + '\n{"id": 1, "text": ["a"]}', 'line 3: An article needs "text"'),
        (JSON_LINES.encode("cp950"), "line 1: The bytes are not UTF-8"),
        (EXTRACTED + EXTRACTED[:-7], "line 7: This <doc> is never closed"),
        (EXTRACTED[:-7] + EXTRACTED, "line 1: This <doc> is never closed"),
        (dump(page(), page())[:-40], r"line \d+: The XML is damaged or cut short"),
        (bz2.compress(dump(page()).encode())[:-20], "damaged or cut short"),
        (parquet_bytes([RECORD])[:-20], "damaged or cut short"),
        (parquet_bytes([{"question": "哪一座？"}]), 'row 1: An article needs "text"'),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_files_are_named(tmp_path, data, message):
    with pytest.raises(InputError, match=f"source.*{message}"):
        built(tmp_path, data)


def random_dump(generator, count):
    def text():
        return generator.randbytes(generator.choice([5, 500, 5000, 120_000])).hex()

    return dump(*(page(f"山{n}", text()) for n in range(count))).replace("//zh.", "//en.").encode()


@pytest.mark.parametrize("stream_bytes", [70_001, 10**9])
def test_a_bzip2_dump_is_taken_up_after_any_page_without_unpacking_the_rest(
    tmp_path, monkeypatch, stream_bytes
):
    monkeypatch.setattr(bzip2, "_WINDOW_BYTES", 130_000)
    xml = random_dump(random.Random(4), 12)
    starts = range(0, len(xml), stream_bytes)
    packed = b"".join(bz2.compress(xml[at : at + stream_bytes], 1) for at in starts)
    whole = list(read_pages(tmp_path, io.BytesIO(packed)))
    assert [each for _, each in whole] == list(read_articles(written(tmp_path, xml)))
    for done, (place, _) in enumerate(whole, 1):
        assert list(read_pages(tmp_path, io.BytesIO(packed), place)) == whole[done:]
    place = whole[-2][0]
    assert place[0] > 200_000
    blanked = packed[:140_000] + bytes(place[0] - 140_000) + packed[place[0] :]
    assert list(read_pages(tmp_path, io.BytesIO(blanked), place)) == whole[-1:]


def test_no_damage_to_a_bzip2_dump_loses_a_page_silently(tmp_path):
    xml = dump(*(page(f"山{n}") for n in range(3))).replace("<page>", "\0<page>")
    # The first stream is long enough that telling the format reads no other.
    packed = b"".join(map(bz2.compress, xml.replace("\n", " " * 9000, 1).encode().split(b"\0")))
    for at in range(len(packed)):
        for damaged in (packed[:at], packed[:at] + bytes([packed[at] ^ 16]) + packed[at + 1 :]):
            with suppress(InputError):
                assert len(list(read_pages(tmp_path, io.BytesIO(damaged)))) == 3


def test_a_dump_cannot_pull_in_other_files(tmp_path):
    (tmp_path / "other").write_text("別的檔案", encoding="utf-8")
    head = f'<!DOCTYPE m [<!ENTITY x SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    assert read(tmp_path, head + dump(page(text="正文&x;")))[0][0].text == "正文"


def test_leftovers_of_templates_are_tidied():
    text = "-{zh-cn:悉尼;zh-tw:雪梨}-（英語：）是港市（，意為「灣」），見main()與甲()。"
    assert passages_of(Article("1", "", "", text))[0].text == (
        "雪梨是港市（意為「灣」），見main()與甲。"
    )


def test_long_paragraphs_are_cut_without_loss():
    generator = random.Random(2)
    for _ in range(100):
        lengths = generator.choices([3, 30, 90, 390, 900], [5, 9, 5, 1, 0.2], k=12)
        text = "".join("山" * length + "。" for length in lengths)
        pieces = [passage.text for passage in passages_of(Article("1", "", "", text))]
        assert "".join(pieces) == text
        assert max(map(len, pieces)) <= LONGEST_PASSAGE
        assert 900 in lengths or all(piece.endswith("。") for piece in pieces)


def test_names_of_files_in_folders():
    names = ["wiki_00", "wiki_01.bz2", "a.JSONL", "zhwiki1.xml-p1p187712.bz2", "zhwiki.xml.bz2"]
    names += ["train-00000-of-00006.parquet", "zhwiki-20240101-cirrussearch-content.json.gz"]
    names += ["zhwiki_content-20260101-00003.json.bz2"]
    assert all(is_wikipedia_file(Path(name)) for name in names)
    assert not any(
        is_wikipedia_file(Path(name)) for name in ("README.md", "index.txt.bz2", "a.json")
    )


def test_an_address_escapes_only_what_would_break_it():
    assert article_url("C# 是什麼?") == "https://zh.wikipedia.org/wiki/C%23_是什麼%3F"

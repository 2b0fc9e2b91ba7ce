"""Small corpora, and a view of an index that two builds can be compared by."""

import io

import pyarrow
from pyarrow import parquet

from pipeline.index.opened import Index
from tests.builders import write_jsonl

LESSONS = {
    "mountains": ["玉山是臺灣最高的山，海拔3952公尺。", "中央山脈縱貫南北，是東西的分水嶺。"],
    "rivers": ["濁水溪是臺灣最長的河川。", "高屏溪的流域面積最大。"],
}
ARTICLES = {
    "长江": "长江是亚洲最长的河流。\n它发源于青藏高原。",
    "鄭成功": "鄭成功在1662年擊敗荷蘭東印度公司。",
}
QUERIES = ("臺灣最長的河川", "玉山海拔", "荷蘭人", "青藏高原的河流", "山")


def write_lessons(path, lessons=LESSONS):
    records = ({"id": id_, "title": id_, "paragraphs": texts} for id_, texts in lessons.items())
    return write_jsonl(path, records)


def write_articles(path, articles=ARTICLES):
    records = (
        {"id": title, "title": title, "url": f"https://example.org/{title}", "text": text}
        for title, text in articles.items()
    )
    return write_jsonl(path, records)


def parquet_bytes(rows):
    file = io.BytesIO()
    parquet.write_table(pyarrow.Table.from_pylist(rows), file)
    return file.getvalue()


def everything_in(folder):
    with Index(folder) as index:
        return index.fingerprint, {
            source: (
                [index.passages(source, document) for document in index.documents(source)],
                [index.search(source, query, k) for query in QUERIES for k in (2, 30)],
            )
            for source in index.sources
        }


def part_folders(folder):
    return sorted(entry.name for entry in folder.iterdir() if entry.is_dir())

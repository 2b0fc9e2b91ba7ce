"""Speed and memory of retrieval and small updates at scale: python -m benchmarks.indexing DATA.

One index grows to each size in turn, so that the largest is paid for only once. Its Wikipedia
passages are sentences of the sample in new combinations. Builds and searches run in processes
of their own, and the times of builds include starting Python and Java.
"""

from __future__ import annotations

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.command import run_command
from pipeline.corpus.wikipedia.article import article_url
from pipeline.corpus.wikipedia.files import read_articles
from pipeline.corpus.wikipedia.passages import article_passages
from pipeline.corpus.wikipedia.variants import Wordings
from pipeline.exams import read_exam
from pipeline.files import json_lines
from pipeline.index.manifest import read_manifest
from pipeline.index.opened import Index
from pipeline.text.folding import sentences

PASSAGES_PER_ARTICLE = 5
SENTENCES_PER_PASSAGE = 3
LONGEST_SENTENCE = 130  # so that no passage is long enough to be cut in two
DEPTH = 30
QUESTIONS = 300


class Recombiner:
    def __init__(self, sample: Path) -> None:
        passages = (article_passages(article, Wordings()) for article in read_articles(sample))
        articles = list(filter(None, passages))
        self._titles = [article[0].title for article in articles]
        self._sentences = [
            sentence
            for article in articles
            for passage in article
            for sentence in sentences(passage.text)
            if 5 < len(sentence) <= LONGEST_SENTENCE
        ]
        self._random = random.Random(0)
        self.passage_length = SENTENCES_PER_PASSAGE * statistics.mean(map(len, self._sentences))

    def articles(self, start: int, stop: int) -> Iterator[dict[str, str]]:
        """Those that hold the passages from `start` to `stop`."""
        for first in range(start, stop, PASSAGES_PER_ARTICLE):
            text = "\n".join(
                "".join(self._random.choices(self._sentences, k=SENTENCES_PER_PASSAGE))
                for _ in range(min(PASSAGES_PER_ARTICLE, stop - first))
            )
            title = self._random.choice(self._titles)
            yield {"id": str(first), "url": article_url(title), "title": title, "text": text}

    def write(self, path: Path, start: int, stop: int) -> None:
        with path.open("w", encoding="utf-8") as lines:
            lines.writelines(json_lines(self.articles(start, stop)))


def retrieval_milliseconds(folder: Path, queries: Sequence[str]) -> list[float]:
    """For each query after the first, which loads the dictionaries: both sources together."""
    times = []
    with Index(folder) as index:
        for query in queries:
            started = time.perf_counter()
            for source in index.sources:
                index.search(source, query, DEPTH)
            times.append(1000 * (time.perf_counter() - started))
    return times[1:]


def measure(data: Path, sizes: Sequence[int], scratch: Path) -> None:
    lessons, wikipedia, index = scratch / "lessons", scratch / "wikipedia", scratch / "index"
    lessons.mkdir()
    wikipedia.mkdir()
    for path in (data / "ssqa" / "lessons").iterdir():
        shutil.copyfile(path, lessons / path.name)
    changing = lessons / "changing.txt"
    changing.write_text("這一課還沒有改過。\n", encoding="utf-8")
    run_command("index", "--textbooks", lessons, "--index", index)
    build = ("index", "--textbooks", lessons, "--wikipedia", wikipedia, "--index", index)
    questions = [item.question for item in read_exam(data / "ssqa" / "dev.jsonl").items]
    queries = ["，".join([q.stem, *q.options]) for q in questions[: QUESTIONS + 1]]
    recombiner = Recombiner(data / "wikipedia" / "articles.jsonl")
    print(f"Passages of {recombiner.passage_length:.0f} characters on average.\n")
    print(
        "| Passages | On disk | Retrieval: mean | 95th percentile "
        "| One changed lesson | Cold `search` |\n|---|---|---|---|---|---|"
    )
    for start, size in zip([0, *sizes], sizes, strict=False):
        recombiner.write(wikipedia / f"{size}.jsonl", start, size)
        run_command(*build)
        changing.write_text(f"這一課在第{size}段之後改過。\n", encoding="utf-8")
        updated = run_command(*build)
        searched = run_command("search", queries[0], "--index", index)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            times = process.submit(retrieval_milliseconds, index, queries).result()
        disk = sum(sum(part.sizes.values()) for part in read_manifest(index).parts.values())
        print(
            f"| {size:,} | {disk / 1e6:,.0f} MB | {statistics.mean(times):.1f} ms "
            f"| {statistics.quantiles(times, n=20)[-1]:.1f} ms | {updated.seconds:.1f} s "
            f"| {searched.seconds:.1f} s, {searched.megabytes:,.0f} MB |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ssqa/ and wikipedia/")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    arguments = parser.parse_args()
    if not (arguments.data / "wikipedia" / "articles.jsonl").is_file():
        parser.error(f"{arguments.data} has no wikipedia/articles.jsonl.")
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments.data, sorted(set(arguments.sizes)), Path(scratch))


if __name__ == "__main__":
    main()

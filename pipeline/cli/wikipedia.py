"""textbook-qa wikipedia: download the whole Chinese Wikipedia and index it."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from pipeline.cli.index import build_and_report, progress_bar
from pipeline.corpus.wikipedia.hub import DATASET, SNAPSHOT, Shard, download, list_shards
from pipeline.index.whole_wikipedia import check_space, other_sources


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--index", type=Path, required=True, metavar="DIR", help="a new index, or one to add to"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("corpora") / f"wikipedia-{SNAPSHOT}",
        metavar="DIR",
        help="where to keep the Parquet files (default: %(default)s)",
    )
    parser.epilog = "If it is stopped, run it again: it goes on from where it was."


def run(arguments: argparse.Namespace) -> None:
    shards = list_shards(arguments.output)
    others = other_sources(arguments.index, shards)
    check_space(arguments.index, shards)
    print(f"{DATASET} {SNAPSHOT} (CC BY-SA), in {arguments.output}", file=sys.stderr)
    _download(shards)
    build_and_report(arguments.index, (), [*others, *(shard.path for shard in shards)])


def _download(shards: Sequence[Shard]) -> None:
    def here() -> int:
        return sum(shard.bytes_here for shard in shards)

    total = sum(shard.size for shard in shards)
    with progress_bar(
        desc="Downloading", total=total, initial=here(), unit="B", unit_scale=True
    ) as bar:
        for shard in shards:
            download(shard, lambda: bar.update(here() - bar.n))
        bar.update(total - bar.n)

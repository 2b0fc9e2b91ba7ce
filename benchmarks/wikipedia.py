"""Speed, memory and resuming of Wikipedia builds: python -m benchmarks.wikipedia DATA.

The Parquet file holds sentences of the sample in new combinations. The dump repeats the markup of
the sample's real page around other words each time. Every figure is of a whole `index` command,
start-up included, with all its processes together.
"""

from __future__ import annotations

import argparse
import bz2
import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

import psutil
import pyarrow
from pyarrow import parquet

from benchmarks.command import PROGRAM
from benchmarks.indexing import Recombiner
from pipeline.index.manifest import read_manifest
from pipeline.records import Source
from pipeline.text.folding import HAN

KILLED_AT = 0.8
SAMPLE_SECONDS = 0.1
PAGES_A_STREAM = 100  # as in Wikimedia's multistream dumps


@dataclass
class Usage:
    seconds: float = 0.0
    megabytes: float = 0.0
    reading: float = 0.0
    """CPU seconds of the main thread."""
    parent: float = 0.0
    by_worker: dict[int, float] = field(default_factory=dict)

    @property
    def cpu(self) -> float:
        return self.parent + sum(self.by_worker.values())

    def sample(self, process: psutil.Process) -> None:
        with suppress(psutil.Error):
            children = process.children()
            memory = sum(each.memory_info().rss for each in (process, *children))
            self.megabytes = max(self.megabytes, memory / 1e6)
            self.by_worker |= {child.pid: sum(child.cpu_times()[:2]) for child in children}
            main = min(process.threads(), key=lambda thread: thread.id != process.pid)
            self.reading, self.parent = sum(main[1:]), sum(process.cpu_times()[:2])


def build(source: Path, index: Path, kill_at_cpu: float = inf) -> Usage:
    usage, started = Usage(), time.perf_counter()
    command = [sys.executable, str(PROGRAM), "index", f"--wikipedia={source}", f"--index={index}"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            usage.sample(process)
            if usage.cpu >= kill_at_cpu:
                process.kill()
            time.sleep(SAMPLE_SECONDS)
    if process.returncode and usage.cpu < kill_at_cpu:
        sys.exit("`textbook-qa index` failed; run it by itself to see why.")
    usage.seconds = time.perf_counter() - started
    return usage


def write_dump(path: Path, page: str, prose: str, megabytes: float) -> float:
    """The megabytes of XML in it."""
    head, opening, wikitext = page.partition("<text")
    # Short runs stay: among them are the names of templates and of the reference sections.
    pieces = re.split(f"([{HAN}]{{5,}})", wikitext)
    words, generator = re.sub(f"[^{HAN}]", "", prose), random.Random(0)

    def another(number: int) -> bytes:
        for at in range(1, len(pieces), 2):
            start = generator.randrange(len(words) - len(pieces[at]))
            pieces[at] = words[start : start + len(pieces[at])]
        renumbered = re.sub(r"<id>\d+", f"<id>{number}", head, count=1)
        return "".join([renumbered, opening, *pieces]).encode()

    pages = [another(number) for number in range(round(megabytes * 1e6 / len(page.encode())))]
    streams = [
        b"".join(pages[at : at + PAGES_A_STREAM]) for at in range(0, len(pages), PAGES_A_STREAM)
    ]
    with path.open("wb") as file, ThreadPoolExecutor() as threads:
        file.writelines(threads.map(bz2.compress, [b"<mediawiki>", *streams, b"</mediawiki>"]))
    return sum(map(len, pages)) / 1e6


def measure(name: str, source: Path, megabytes: float) -> None:
    whole_index, resumed_index = source.with_suffix(".whole"), source.with_suffix(".resumed")
    whole = build(source, whole_index)
    killed = build(source, resumed_index, KILLED_AT * whole.cpu)
    resumed = build(source, resumed_index)
    manifest = read_manifest(whole_index)
    if read_manifest(resumed_index).fingerprint != manifest.fingerprint:
        sys.exit("The resumed build differs from the whole one.")
    passages = manifest.parts[Source.WIKIPEDIA].passages
    shares = (whole.reading, whole.cpu - whole.parent, whole.parent - whole.reading)
    print(
        f"| {name}: {megabytes:,.0f} MB, {passages:,} passages | {passages / whole.seconds:,.0f} "
        f"| {megabytes / whole.seconds:.1f} | {whole.megabytes:,.0f} MB "
        f"| {1e6 * whole.cpu / passages:.0f} µs, {whole.cpu / megabytes:.2f} s "
        f"| {', '.join(f'{share / whole.cpu:.0%}' for share in shares)} "
        f"| {(killed.cpu + resumed.cpu) / whole.cpu - 1:.0%} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wikipedia/")
    parser.add_argument("--passages", type=int, default=120_000, help="in the Parquet file")
    parser.add_argument("--megabytes", type=float, default=60, help="of XML in the dump")
    arguments = parser.parse_args()
    sample, page = (arguments.data / "wikipedia" / n for n in ("articles.jsonl", "dump-page.xml"))
    if not (sample.is_file() and page.is_file()):
        parser.error(f"{sample} and {page} are needed.")
    print(
        "| Source | Passages a second | MB a second | Peak memory | CPU for a passage, an MB "
        "| Reading, workers, Java | Repeated after a kill at 80% |\n|---|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        shard, dump = Path(scratch, "shard.parquet"), Path(scratch, "dump.xml.bz2")
        table = pyarrow.Table.from_pylist(list(Recombiner(sample).articles(0, arguments.passages)))
        parquet.write_table(table, shard, row_group_size=1000)
        measure("Parquet", shard, table.nbytes / 1e6)
        texts = (path.read_text(encoding="utf-8") for path in (page, sample))
        measure("bz2 dump", dump, write_dump(dump, next(texts), next(texts), arguments.megabytes))


if __name__ == "__main__":
    main()

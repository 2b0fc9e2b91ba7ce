"""Two one-core workers against one, and memory against a bank's size. For Linux.

python -m benchmarks.scaling DATA
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import psutil
from distributed import Client

from benchmarks.command import PROGRAM, RUNS, run_command, told
from pipeline.exams import item_to_json, read_exam
from pipeline.files import json_lines, write_pieces

_BANKS = ("ssqa/dev", "ssqa/train", "ssqa/train-model-written", "school/junior-train")
_WARM_UP = 8
_LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")


@dataclass(frozen=True, slots=True)
class Timing:
    """In seconds."""

    whole: float
    driver_cpu: float
    scheduler_cpu: float


def write_bank(data: Path, count: int, file: Path) -> Path:
    """The first `count` distinct questions."""

    def distinct() -> Iterator[object]:
        seen = set()
        for item in (item for name in _BANKS for item in read_exam(data / f"{name}.jsonl").items):
            if (asked := (item.question.stem, item.question.options)) not in seen:
                seen.add(asked)
                yield item_to_json(
                    replace(item, question=replace(item.question, id=str(len(seen))))
                )
        sys.exit(f"The data has only {len(seen)} distinct questions.")

    write_pieces(file, json_lines(islice(distinct(), count)))
    return file


def _start(arguments: Sequence[object], cores: Sequence[int]) -> psutil.Popen:
    return psutil.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": str(PROGRAM.parent)},
        preexec_fn=partial(os.sched_setaffinity, 0, cores),
    )


@contextmanager
def pinned_cluster(
    workers: Sequence[int], others: Sequence[int], file: Path
) -> Iterator[tuple[str, psutil.Popen]]:
    """A scheduler's address and process, with a worker of one thread on each core of `workers`."""
    with ExitStack() as stack:

        def dask(cores: Sequence[int], *arguments: object) -> psutil.Popen:
            command = ["-m", "dask", *arguments, *_LOOPBACK, "--scheduler-file", file]
            process = stack.enter_context(_start(command, cores))
            stack.callback(process.kill)
            return process

        scheduler = dask(others, "scheduler", "--port", 0)
        for core in workers:
            dask([core], "worker", "--nthreads", 1, "--no-nanny", "--memory-limit", 0)
        while not (file.exists() and file.read_text().endswith("}")):
            if scheduler.poll() is not None:
                sys.exit("`dask scheduler` failed; run it by itself to see why.")
            time.sleep(0.02)
        address = json.loads(file.read_text())["address"]
        with Client(address) as client:
            client.wait_for_workers(len(workers), timeout=120)
        yield address, scheduler


def _timed(command: Sequence[object], cores: Sequence[int], scheduler: psutil.Popen) -> Timing:
    started, before = time.perf_counter(), sum(scheduler.cpu_times()[:2])
    _, status, usage = os.wait4(_start([PROGRAM, *command], cores).pid, 0)
    if status:
        sys.exit("`textbook-qa answer` failed; run it by itself to see why.")
    spent = sum(scheduler.cpu_times()[:2]) - before
    return Timing(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, spent)


def report_scaling(data: Path, count: int, options: Sequence[object], scratch: Path) -> None:
    """One worker and two take turns, so that a drift in the machine's speed meets both."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        sys.exit("Two workers need two cores.")
    bank, few = (write_bank(data, n, scratch / f"{n}.jsonl") for n in (count, _WARM_UP))
    alone, output = scratch / "alone.jsonl", scratch / "spread.jsonl"
    run_command("answer", bank, *options, "-o", alone)

    def seconds(workers: int) -> tuple[float, float, float]:
        """The driver and the scheduler may use both cores, and so cost a sole worker nothing."""
        started = time.perf_counter()
        file = Path(tempfile.mkdtemp(dir=scratch), "scheduler.json")
        with pinned_cluster(cores[:workers], cores, file) as (address, scheduler):
            shared = [*options, "-o", output, "--cluster", address]
            _timed(["answer", few, *shared], cores, scheduler)
            opening = time.perf_counter() - started
            short, long = (_timed(["answer", x, *shared], cores, scheduler) for x in (few, bank))
        if output.read_bytes() != alone.read_bytes():
            sys.exit("The outputs differ.")
        driver = 1000 * (long.driver_cpu - short.driver_cpu) / (count - _WARM_UP)
        scheduling = 1000 * (long.scheduler_cpu - short.scheduler_cpu) / (count - _WARM_UP)
        print(
            f"{workers} workers, open after {opening:.1f} s: {count} questions in "
            f"{long.whole:.1f} s, {_WARM_UP} in {short.whole:.1f} s; CPU a question: "
            f"driver {driver:.2f} ms, scheduler {scheduling:.2f} ms"
        )
        answering = long.whole - short.whole
        return answering, long.whole, opening + answering

    rounds = [
        [one / two for one, two in zip(seconds(1), seconds(2), strict=True)] for _ in range(RUNS)
    ]
    steady, whole, cold = map(told, zip(*rounds, strict=True))
    print(
        f"two against one: {steady} without any start-up, {whole} with the command's, "
        f"{cold} with the cluster's too"
    )
    print("the outputs of one process, one worker and two workers are byte-identical")


def report_memory(data: Path, count: int, options: Sequence[object], scratch: Path) -> None:
    banks = {n: write_bank(data, n, scratch / f"{n}.jsonl") for n in (count // 10, count)}
    for size, bank in banks.items():
        cost = run_command("answer", bank, *options, "-o", scratch / "answers.jsonl")
        print(f"peak memory for {size} questions: {cost.megabytes:.0f} MB, in {cost.seconds:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds ssqa/ and school/")
    add("--index", type=Path, default=Path("indexes/ssqa"))
    add("--reader", default="bert")
    add("--timed", type=int, default=1600, metavar="N", help="questions for the workers; 0 skips")
    add("--most", type=int, default=8000, metavar="N", help="questions for memory; 0 skips")
    arguments = parser.parse_args()
    options = ["--index", arguments.index, "--reader", arguments.reader]
    with tempfile.TemporaryDirectory() as scratch:
        # Preparing the model for the first time takes more memory than answering.
        run_command("answer", write_bank(arguments.data, 1, Path(scratch, "1.jsonl")), *options)
        if arguments.timed:
            report_scaling(arguments.data, arguments.timed, options, Path(scratch))
        if arguments.most:
            report_memory(arguments.data, arguments.most, options, Path(scratch))


if __name__ == "__main__":
    main()

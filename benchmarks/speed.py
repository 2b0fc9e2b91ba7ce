"""Compare `answer` with the reader that the paper describes: python -m benchmarks.speed DATA"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.exams import item_to_json, read_exam
from pipeline.records import Item


@dataclass(frozen=True, slots=True)
class Process:
    seconds: float
    megabytes: float


def run_answer(items: Sequence[Item], index: Path, *options: str) -> Process:
    """The whole command, from a cold start."""
    with tempfile.TemporaryDirectory() as scratch:
        exam, answers = Path(scratch, "exam.jsonl"), Path(scratch, "answers.jsonl")
        numbered = (
            replace(item, question=replace(item.question, id=str(number)))
            for number, item in enumerate(items)
        )
        exam.write_text("\n".join(json.dumps(item_to_json(item)) for item in numbered))
        command = [sys.executable, "run_pipeline.py", "answer", exam, "--index", index, *options]
        started = time.perf_counter()
        child = subprocess.Popen([*map(str, command), "-o", answers], stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit("`answer` failed; run it by itself to see why.")
        return Process(time.perf_counter() - started, usage.ru_maxrss / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ssqa/dev.jsonl")
    parser.add_argument("--index", type=Path, default=Path("indexes/ssqa"))
    parser.add_argument(
        "--every", type=int, default=12, help="give the baseline every nth question"
    )
    arguments = parser.parse_args()
    items = read_exam(arguments.data / "ssqa" / "dev.jsonl").items

    # A child's peak memory starts at its parent's, so these run before anything large is loaded.
    run_answer(items[:1], arguments.index)  # fills the cache
    one = run_answer(items[:1], arguments.index)
    tenth = run_answer(items[::10], arguments.index)
    whole = run_answer(items, arguments.index)
    rate = len(items) / whole.seconds
    print(
        f"product: {rate:.2f} questions/s for the whole process; one question {one.seconds:.1f} s"
    )
    print(f"peak memory: {tenth.megabytes:.0f} MB for a tenth, {whole.megabytes:.0f} MB for all")

    from benchmarks import speed_baseline, speed_stages

    sample = items[:: arguments.every]
    prompts = speed_stages.report_stages(sample, arguments.index)
    baseline = speed_baseline.scoring_rate(prompts)
    print(f"baseline: {baseline:.2f} questions/s on {len(sample)} questions, scoring alone")
    print(f"ratio: {rate / baseline:.1f}")
    speed_baseline.report_training(prompts[:8])


if __name__ == "__main__":
    main()

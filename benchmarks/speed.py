"""Compare `answer` with the reader that the paper describes: python -m benchmarks.speed DATA"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.command import RUNS, Cost, run_command, told
from pipeline.exams import item_to_json, read_exam
from pipeline.files import json_lines, write_text
from pipeline.records import Item


def run_answer(items: Sequence[Item], index: Path) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        exam, answers = Path(scratch, "exam.jsonl"), Path(scratch, "answers.jsonl")
        numbered = (
            replace(item, question=replace(item.question, id=str(number)))
            for number, item in enumerate(items)
        )
        write_text(exam, "".join(json_lines(map(item_to_json, numbered))))
        return run_command("answer", exam, "--index", index, "-o", answers)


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
    one = [run_answer(items[:1], arguments.index).seconds for _ in range(RUNS)]
    print(f"one question from a cold process: {told(one)} s")
    wholes = [run_answer(items, arguments.index) for _ in range(RUNS)]
    rates = [len(items) / whole.seconds for whole in wholes]
    print(f"product: {told(rates)} questions/s for the whole process")
    print(f"peak memory: {max(whole.megabytes for whole in wholes):.0f} MB")

    from benchmarks import speed_baseline, speed_stages

    sample = items[:: arguments.every]
    prompts = speed_stages.report_stages(sample, arguments.index)
    baselines = [speed_baseline.scoring_rate(prompts) for _ in range(RUNS)]
    print(f"baseline: {told(baselines)} questions/s on {len(sample)} questions, scoring alone")
    print(f"ratio of the medians: {median(rates) / median(baselines):.1f}")
    speed_baseline.report_training(prompts[:8])


if __name__ == "__main__":
    main()

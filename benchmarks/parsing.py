"""How long `textbook-qa parse` takes, start-up included, as exams grow."""

from __future__ import annotations

import argparse
import csv
import tempfile
from pathlib import Path

from benchmarks.command import run_command

STEM = "小華在第{}次戶外教學時沿著河岸往下游走，看見河道變寬、水流變慢。他最可能看到哪一種地形？"
OPTIONS = ("泥沙堆積的平原", "兩岸陡峭的峽谷", "落差很大的瀑布", "終年積雪的山峰")


def write_exam(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            table = csv.writer(file)
            table.writerow(("Question", *"ABCD", "Answer"))
            table.writerows((STEM.format(number), *OPTIONS, "A") for number in range(count))
            return
        options = "　".join(map("({}){}".format, "ABCD", OPTIONS))
        for number in range(1, count + 1):
            file.write(f"（ Ａ ）{number}.{STEM.format(number)}\n{options}\n")


def seconds_to_parse(path: Path, count: int) -> float:
    output = path.with_suffix(".jsonl")
    seconds = run_command("parse", path, "-o", output).seconds
    if (read := len(output.read_bytes().splitlines())) != count:
        raise SystemExit(f"{path.name}: read {read} of {count} questions")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 5_000, 50_000])
    sizes = parser.parse_args().sizes
    print("| Questions | txt | CSV |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for count in sizes:
            cells = []
            for path in (Path(folder, "exam.txt"), Path(folder, "exam.csv")):
                write_exam(path, count)
                cells.append(f"{seconds_to_parse(path, count):.2f} s")
            print(f"| {count:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

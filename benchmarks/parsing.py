"""CPU seconds to read exams, and files that are mostly empty space, each at two sizes."""

from __future__ import annotations

import csv
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from openpyxl import Workbook

from pipeline.exams import read_exam

STEM = "小華在第{}次戶外教學時沿著河岸往下游走，看見河道變寬、水流變慢。他最可能看到哪一種地形？"
OPTIONS = ("泥沙堆積的平原", "兩岸陡峭的峽谷", "落差很大的瀑布", "終年積雪的山峰")


def rows(count: int) -> list[tuple[str, ...]]:
    return [("Question", *"ABCD", "Answer")] + [
        (STEM.format(n), *OPTIONS, "A") for n in range(count)
    ]


def write_paper(path: Path, count: int) -> int:
    options = "　".join(map("({}){}".format, "ABCD", OPTIONS))
    questions = (f"（ Ａ ）{n}.{STEM.format(n)}\n{options}\n" for n in range(1, count + 1))
    path.write_text("".join(questions), encoding="utf-8")
    return count


def write_csv(path: Path, count: int) -> int:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows(count))
    return count


def write_workbook(path: Path, count: int) -> int:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows(count):
        sheet.append(row)
    book.save(path)
    return count


def write_padded(padding: str, path: Path, count: int) -> int:
    write_paper(path, 1)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n{padding * count}完")
    return 1


def write_formatted_rows(path: Path, count: int) -> int:
    """One question, then empty rows of six cells that each have a format."""
    plain = path.with_stem("plain")
    write_workbook(plain, 1)
    row = '<row r="{0}">' + "".join(f'<c r="{c}{{0}}" s="0"/>' for c in "ABCDEF") + "</row>"
    empty = "".join(map(row.format, range(3, count + 3))).encode()
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name).replace(b"</sheetData>", empty + b"</sheetData>")
            target.writestr(name, content, zipfile.ZIP_DEFLATED, 1)
    return 1


# Each writer returns the number of questions that it wrote.
CASES: tuple[tuple[int, str, str, Callable[[Path, int], int]], ...] = (
    (5_000, "questions", "txt", write_paper),
    (5_000, "questions", "csv", write_csv),
    (5_000, "questions", "xlsx", write_workbook),
    (40_000, "tabs on one line", "txt", partial(write_padded, "\t")),
    (40_000, "spaces on one line", "md", partial(write_padded, " ")),
    (1_000_000, "empty formatted rows", "xlsx", write_formatted_rows),
)


def seconds_to_read(path: Path, questions: int) -> float:
    start = time.process_time()
    if (read := len(read_exam(path).items)) != questions:
        raise SystemExit(f"{path.name}: read {read} of {questions} questions")
    return time.process_time() - start


def main() -> None:
    print("| File | Half of it | All of it |\n|---|---|---|")
    with TemporaryDirectory() as folder:
        for size, what, suffix, write in CASES:
            path = Path(folder, f"exam.{suffix}")
            half, whole = (seconds_to_read(path, write(path, n)) for n in (size // 2, size))
            print(f"| {size:,} {what}, {suffix} | {half:.2f} s | {whole:.2f} s |")


if __name__ == "__main__":
    main()

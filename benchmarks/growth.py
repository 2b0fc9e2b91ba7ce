"""CPU seconds to read files that are mostly empty space, at two sizes: the time should double."""

from __future__ import annotations

import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from openpyxl import Workbook

from pipeline.exams import read_exam

QUESTION = "1.哪條河最長？(A)淡水河(B)濁水溪"


def padded(suffix: str, padding: str) -> Callable[[Path, int], Path]:
    def write(folder: Path, size: int) -> Path:
        path = folder / f"exam{suffix}"
        path.write_text(f"{QUESTION}\n\n{padding * size}完", encoding="utf-8")
        return path

    return write


def formatted_rows(folder: Path, size: int) -> Path:
    """One question, then empty rows of six cells that each have a format."""
    book, plain, path = Workbook(), folder / "plain.xlsx", folder / "exam.xlsx"
    for row in (["題目", "A", "B"], ["哪條河最長？", "淡水河", "濁水溪"]):
        book.worksheets[0].append(row)
    book.save(plain)
    row = '<row r="{0}">' + "".join(f'<c r="{c}{{0}}" s="0"/>' for c in "ABCDEF") + "</row>"
    rows = "".join(map(row.format, range(3, size + 3))).encode()
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name).replace(b"</sheetData>", rows + b"</sheetData>")
            target.writestr(name, content, zipfile.ZIP_DEFLATED, 1)
    return path


CASES = {
    "tabs on a line of text": (padded(".txt", "\t"), 40_000),
    "spaces on a line of Markdown": (padded(".md", " "), 40_000),
    "empty formatted rows in xlsx": (formatted_rows, 1_000_000),
}


def main() -> None:
    for name, (write, size) in CASES.items():
        for count in (size // 2, size):
            with TemporaryDirectory() as folder:
                path = write(Path(folder), count)
                start = time.process_time()
                read_exam(path)
                print(f"{count:>9,} {name}: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()

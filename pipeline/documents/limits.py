"""The sizes beyond which a file is refused, each set well above real use."""

from __future__ import annotations

from pathlib import Path

from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.words import Words

MEGABYTE = 1_000_000
FILE_BYTES = 300 * MEGABYTE
JSON_LINES_BYTES = 2_000 * MEGABYTE
"""For a file that is read as a stream. A question with its evidence is under a kilobyte."""
UNPACKED_BYTES = 500 * MEGABYTE
PDF_PAGES = 2_000
TABLE_CELLS = 10_000_000
UNCLOSED_TAGS = 30_000
CONVERSION_SECONDS = 180
QUESTION_CHARACTERS = 20_000

SPLIT_IT = Words("Split it.", "請分成幾個檔案。")


def check_file(path: Path, *, streamed: bool = False) -> None:
    """Refuse a missing, empty or oversized file without reading it."""
    if path.is_dir():
        what = Words("It is a folder.", "這是資料夾。")
        raise InputError(what, at(path), Words("Name the files in it.", "請指定其中的檔案。"))
    if not path.exists():
        what = Words("The file does not exist.", "找不到這個檔案。")
        raise InputError(what, at(path), Words("Check the path.", "請檢查路徑。"))
    if not path.is_file():
        what = Words("It is not an ordinary file.", "這不是一般的檔案。")
        remedy = Words("Save its content to one first.", "請先把內容存成檔案。")
        raise InputError(what, at(path), remedy)
    size = path.stat().st_size
    if size == 0:
        raise empty_file(path)
    _check_size(path, size, JSON_LINES_BYTES if streamed else FILE_BYTES, Words("It is", "檔案有"))


def check_unpacked(path: Path, size: int) -> None:
    _check_size(path, size, UNPACKED_BYTES, Words("It unpacks to", "解壓縮後有"))


def check_cells(path: Path, cells: int) -> None:
    if cells > TABLE_CELLS:
        what = Words(f"It has more than {TABLE_CELLS:,} cells.", f"儲存格超過 {TABLE_CELLS:,} 個。")
        raise InputError(what, at(path), SPLIT_IT)


def empty_file(name: Path | str) -> InputError:
    what = Words("The file is empty.", "檔案是空的。")
    return InputError(what, at(name), Words("Check that it was saved.", "請確認是否已存檔。"))


def _check_size(path: Path, size: int, limit: int, subject: Words) -> None:
    if size > limit:
        found, most = size // MEGABYTE, limit // MEGABYTE
        what = Words(
            f"{subject} {found} MB and the limit is {most} MB.",
            f"{subject.chinese} {found} MB，上限是 {most} MB。",
        )
        raise InputError(what, at(path), SPLIT_IT)

"""What users are told about scans: progress, the limits, and that OCR is missing."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from pathlib import Path

from pipeline.documents.limits import SPLIT_IT
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.progress import Status
from pipeline.words import Words

MOST_PIXELS = 110_000_000
MOST_PAGES = 500
LONGEST_SIDE = 12_000
WITHOUT_OCR = Words(
    'some pages need OCR, which is not installed: pip install ".[ocr]"',
    '部分頁面需要文字辨識，但尚未安裝：pip install ".[ocr]"',
)

_status: ContextVar[Status] = ContextVar("status", default=logging.getLogger(__name__).info)


@contextmanager
def ocr_reported_to(status: Status) -> Iterator[None]:
    """Within the block, `status` and not the log is told of each page that goes to OCR."""
    token = _status.set(status)
    try:
        yield
    finally:
        _status.reset(token)


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


def announce_ocr(path: Path, number: int, total: int) -> None:
    """Report progress, or refuse if the page cannot be read here."""
    if not has_ocr():
        raise InputError(
            Words(
                "Reading it needs OCR, which is not installed.",
                "需要文字辨識才能讀取，但尚未安裝。",
            ),
            at(path),
            Words(
                'Install it in the project folder with: pip install ".[ocr]"',
                '請在專案資料夾執行 pip install ".[ocr]" 安裝。',
            ),
        )
    _status.get()(
        Words(
            f"{path.name}: recognising page {number} of {total}",
            f"{path.name}：正在辨識第 {number} 頁，共 {total} 頁",
        )
    )


def check_scanned_pages(path: Path, pages: int) -> None:
    if pages > MOST_PAGES:
        raise InputError(
            Words(
                f"It has {pages:,} scanned pages, and the limit is {MOST_PAGES}.",
                f"掃描頁有 {pages:,} 頁，上限是 {MOST_PAGES} 頁。",
            ),
            at(path),
            SPLIT_IT,
        )


def too_large(path: Path) -> InputError:
    most = MOST_PIXELS // 1_000_000
    return InputError(
        Words(
            f"A picture is over the limit of {most} megapixels, or {LONGEST_SIDE:,} pixels a side.",
            f"圖片超過上限：{most} 百萬畫素，每邊 {LONGEST_SIDE:,} 畫素。",
        ),
        at(path),
        Words("Save it smaller; 200 dpi is enough.", "請縮小後再存檔，200 dpi 就足夠。"),
    )


def no_text(path: Path) -> InputError:
    return InputError(
        Words("No text was found in it.", "找不到任何文字。"),
        at(path),
        Words(
            "If it is a scan or a photo, take a sharper one of the whole page.",
            "若是掃描檔或照片，請重新拍攝清晰、完整的頁面。",
        ),
    )

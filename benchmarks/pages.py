"""How cleanly official papers are read from their PDFs, and how well from tilted scans of them."""

from __future__ import annotations

import argparse
import os
import re
import tempfile
import time
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

from pipeline.exams import read_exam
from pipeline.records import Question

PAPERS = ("cap-111S-social.pdf", "cap-115-social.pdf")
DPI = 200
TILT = 1.0
NEARLY = 0.95
_OPTION = re.compile(r"\([A-D]\)((?:(?!\([A-D]\)).)*)")


def bare(text: str) -> str:
    """Without spaces, and with full-width and half-width forms alike."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def printed_options(path: Path) -> set[str]:
    """Each option as the typesetter wrote it into the file, which owes nothing to the layout code.

    It runs from its label to the next label or the end of the line. One without text is a picture.
    """
    text = "\n".join(page.get_textpage().get_text_range() for page in pdfium.PdfDocument(path))
    return {bare(option) or "[圖]" for option in _OPTION.findall(text)}


def write_scan(path: Path, scan: Path) -> int:
    pages = [
        page.render(scale=DPI / 72)
        .to_pil()
        .convert("RGB")
        .rotate(TILT, Image.Resampling.BICUBIC, fillcolor="white")
        for page in pdfium.PdfDocument(path)
    ]
    pages[0].save(scan, save_all=True, append_images=pages[1:], resolution=DPI)
    return len(pages)


def timed(path: Path) -> tuple[dict[str, Question], float]:
    start = time.process_time()
    questions = {item.question.id: item.question for item in read_exam(path).items}
    return questions, time.process_time() - start


def texts(question: Question) -> list[str]:
    return [bare(text) for text in (question.stem, *question.options)]


def likeness(one: Question, other: Question | None) -> float:
    """Of the stems or of the options taken together, whichever is less."""
    if other is None or len(one.options) != len(other.options):
        return 0.0
    first, second = ((own[0], "|".join(own[1:])) for own in (texts(one), texts(other)))
    pairs = zip(first, second, strict=True)
    return min(SequenceMatcher(None, *pair, autojunk=False).ratio() for pair in pairs)


def measure(path: Path, folder: Path, verbose: bool) -> Sequence[str]:
    typed, seconds = timed(path)
    printed = printed_options(path)
    options = [option for question in typed.values() for option in question.options]
    foreign = [option for option in options if bare(option) not in printed]
    pages = write_scan(path, folder / path.name)
    scanned, scan_seconds = timed(folder / path.name)
    scores = {name: likeness(question, scanned.get(name)) for name, question in typed.items()}
    if verbose:
        print(*foreign, sep="\n")
        for name in (name for name, score in scores.items() if score < 1):
            print(name, texts(typed[name]), name in scanned and texts(scanned[name]), sep="\n  ")
    return (
        path.name,
        str(len(typed)),
        f"{len(options) - len(foreign)} of {len(options)}",
        f"{seconds / pages:.2f}",
        str(sum(score >= NEARLY for score in scores.values())),
        str(sum(score == 1 for score in scores.values())),
        f"{scan_seconds / pages:.1f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds exams/")
    parser.add_argument("--papers", nargs="+", default=PAPERS)
    parser.add_argument("--cache", type=Path, help="reuse OCR results; the time then omits OCR")
    parser.add_argument("--verbose", action="store_true", help="show what differs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEXTBOOK_QA_CACHE"] = str(arguments.cache or folder)
        rows = [
            measure(arguments.data / "exams" / name, Path(folder), arguments.verbose)
            for name in arguments.papers
        ]
    print(
        "| Paper | Questions | Clean options | CPU s a page "
        "| Scan: same | Scan: identical | Scan: CPU s a page |\n" + "|---" * 7 + "|"
    )
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()

"""Files that appear only once complete and never replace an input, and the user's folders."""

from __future__ import annotations

import glob
import json
import os
import re
import secrets
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.errors import InputError
from pipeline.words import Words, verbatim

GENERATOR = "textbook-qa"
"""What our pages and workbooks name as their maker."""

COVERAGE_SHEET = Words("Coverage", "各課涵蓋情形")
UNTESTED_SHEET = Words("Untested", "沒考到的段落")

_HEAD_BYTES = 4096
_LONGEST_LINE = 1 << 20
_OUR_OPENINGS = re.compile(
    rf'<!doctype html>.{{0,600}}<meta name="generator" content="{GENERATOR}">'
    # The pages of release 0.1 named no maker.
    r"|<!doctype html>.{0,600}<title>(作答結果 Answers<|Evaluation of [^<]*\(sha256:)"
    r"|id,question,options,answer,answer_text,|題號,題目,選項,作答,作答內容,"
    r"|.*?,(doubt,findings,remarks|疑慮程度,檢查結果,檢查說明),"
    r'|\{\s+"runs": \[',
    re.DOTALL | re.IGNORECASE,
)
# Of questions, answers and an evaluation's log; and of tasks for Doccano.
_OUR_FIELDS = ({"id", "type", "question", "flags"}, {"text", "qtext", "question_id"})


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place if the block succeeds."""
    if path.is_dir():
        raise InputError(
            Words("This is a folder.", "這是資料夾。"),
            verbatim(path),
            Words("Name a file to write.", "請指定要寫入的檔案。", ("output",)),
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{secrets.token_hex(4)}.part{path.suffix}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def remove_abandoned(path: Path) -> None:
    """Delete what killed runs left of `path`. The caller must be the only one who writes it."""
    pattern = f".{glob.escape(path.stem)}.{'[0-9a-f]' * 8}.part{glob.escape(path.suffix)}"
    for scratch in path.parent.glob(pattern):
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    write_pieces(path, [text])


def write_pieces(path: Path, texts: Iterable[str]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(texts)


def copy_file(source: Path, target: Path) -> None:
    with replacing(target) as scratch:
        shutil.copyfile(source, scratch)


def json_lines(records: Iterable[object]) -> Iterator[str]:
    return (json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def refuse_to_overwrite(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that would replace an input, or a file inside a folder among `inputs`.

    An earlier output of ours in such a folder is never read from there, so it may be replaced.
    """
    if output is None or not output.exists():
        return
    for named in inputs:
        if named is None or not named.exists():
            continue
        if output.samefile(named) or (_is_inside(output, named) and not is_our_output(output)):
            raise InputError(
                Words("This is an input and would be overwritten.", "這是輸入檔，會被覆寫。"),
                verbatim(output),
                Words("Give the output another name.", "請為輸出另取名稱。", ("output",)),
            )


def is_our_output(path: Path) -> bool:
    """Whether we wrote the file: answers, questions or a report, none of which is evidence."""
    with suppress(OSError, KeyError, RecursionError, ValueError, zipfile.BadZipFile):
        if path.suffix.lower() == ".xlsx":
            with zipfile.ZipFile(path) as book, book.open("docProps/core.xml") as properties:
                return f">{GENERATOR}</dc:creator>".encode() in properties.read(_HEAD_BYTES)
        with path.open(encoding="utf-8-sig") as file:
            head = (file.read(_HEAD_BYTES) + file.readline(_LONGEST_LINE)).lstrip()
        if path.name in ("run.trec", "qrels.trec") or _OUR_OPENINGS.match(head):
            return True
        first = json.loads(head.partition("\n")[0])
        return isinstance(first, dict) and any(names <= first.keys() for names in _OUR_FIELDS)
    return False


def is_our_sheet(path: Path, name: str) -> bool:
    """Whether a check added this sheet to a bank, so that it holds neither questions nor keys."""
    ours = any(name in (sheet, sheet.chinese) for sheet in (COVERAGE_SHEET, UNTESTED_SHEET))
    return ours and is_our_output(path)


def cache_folder(name: str) -> Path:
    """A folder for what can be made again: in the user's cache, or under TEXTBOOK_QA_CACHE."""
    from platformdirs import user_cache_path

    return _made(Path(os.environ.get("TEXTBOOK_QA_CACHE") or user_cache_path(GENERATOR)) / name)


def data_folder(name: str) -> Path:
    """A folder for the user's own work: in the user's data folder, or under TEXTBOOK_QA_DATA."""
    from platformdirs import user_data_path

    return _made(Path(os.environ.get("TEXTBOOK_QA_DATA") or user_data_path(GENERATOR)) / name)


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _is_inside(path: Path, folder: Path) -> bool:
    """By its own place, or as the target of a link that the folder holds."""
    if not folder.is_dir():
        return False
    places = (*Path(os.path.normpath(path.absolute())).parents, *path.resolve().parents)
    links = (entry for entry in folder.rglob("*") if entry.is_symlink() and entry.exists())
    return any(place.samefile(folder) for place in places) or any(
        link.resolve() in (path.resolve(), *places) for link in links
    )

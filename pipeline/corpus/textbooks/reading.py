"""Textbook files to passages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.corpus.textbooks.lessons import Lesson, split_lessons
from pipeline.documents.encodings import read_text
from pipeline.documents.formats import BANKS, Format, detect_format, read_document
from pipeline.documents.json_records import CORRECT_IT, json_records
from pipeline.documents.lines import Line, unfolded
from pipeline.documents.places import at, shown_as
from pipeline.errors import InputError
from pipeline.exams.draft import Kind
from pipeline.exams.paper.cleaning import clean
from pipeline.exams.paper.reading import read_paper
from pipeline.records import Passage, Source
from pipeline.words import Words, joined

TEXTBOOK_SUFFIXES = frozenset(
    {".jsonl", ".json", ".txt", ".md", ".markdown", ".docx", ".doc", ".odt", ".rtf", ".pptx"}
    | {".html", ".htm", ".xhtml", ".mht", ".mhtml", ".epub", ".pdf", ".png", ".jpg", ".jpeg"}
)
_AN_EXAM = Words(
    "this looks like an exam and not a textbook, so its false statements may become evidence",
    "這個檔案看起來是試卷而不是課本，其中錯誤的敘述可能被當成依據",
)
_CLOSED = (Kind.TRUE_FALSE, Kind.SINGLE, Kind.MULTIPLE, Kind.FILL_IN)
_SAMPLED_LINES = 2000
_LONGEST_QUESTION = 600


@dataclass(frozen=True, slots=True)
class Textbook:
    passages: tuple[Passage, ...]
    notes: tuple[Words, ...] = ()
    """What was left out or guessed."""


def read_textbook(path: Path, *, encoding: str | None = None, name: str = "") -> Textbook:
    """Messages, ids and passages call the file `name`, where that is given."""
    known = Path(name or path)
    with shown_as(path, name):
        lessons, notes = _lessons(path, known, encoding)
    passages = tuple(
        Passage(Source.TEXTBOOK, id_, line.text, number, lesson.title, known.name, line.page)
        for id_, lesson in lessons.items()
        for number, line in enumerate(lesson.paragraphs)
        if line.text.strip()
    )
    if not passages:
        what = joined([Words("It holds no lesson text", "檔案裡沒有課文"), *notes[:3]], "; ", "；")
        raise InputError(
            joined([what, Words(".", "。")], "", ""),
            at(known),
            Words("Check that it is a textbook.", "請確認這是課本。"),
        )
    return Textbook(passages, notes)


def _lessons(
    path: Path, known: Path, encoding: str | None
) -> tuple[dict[str, Lesson], tuple[Words, ...]]:
    kind = detect_format(path)
    if kind in BANKS:
        raise InputError(
            Words("It is a table or a question bank.", "這是表格或題庫。"),
            at(path),
            Words(
                "Give lessons as text, Word, PDF, HTML or EPUB.",
                "請提供純文字、Word、PDF、HTML 或 EPUB 格式的課文。",
            ),
        )
    if kind is Format.JSON:
        text, notes = read_text(path, encoding)
        return dict(_json_lessons(path, text)), notes
    document = read_document(path, kind, encoding)
    lines = list(unfolded(document.lines))
    found, left_out = split_lessons(lines, soft_breaks=kind is Format.MARKDOWN)
    pictures = (
        Words(f"page {page} is a picture with no text", f"第 {page} 頁是圖片，沒有文字")
        for page in document.unreadable_pages
    )
    warnings = [_AN_EXAM] * _is_exam(lines[:_SAMPLED_LINES])
    return dict(_named(known, found)), (*warnings, *document.notes, *pictures, *left_out)


def _is_exam(lines: Sequence[Line]) -> bool:
    """Whether questions make up half of the text. A lesson's exercises are far less of it."""
    drafts = read_paper(clean(lines)).drafts
    asked = [
        d for d in drafts if d.slot or d.key or d.kind in _CLOSED or (d.options and not d.unsplit)
    ]
    texts = {
        text for d in asked for text in (d.passage, d.explanation, d.stem + "".join(d.options))
    }
    size = sum(min(len(text), _LONGEST_QUESTION) for text in texts)
    return len(asked) > 2 and 2 * size > sum(sum(map(str.isalpha, line.text)) for line in lines)


def _named(path: Path, lessons: list[Lesson]) -> Iterator[tuple[str, Lesson]]:
    """Ids come from titles and not positions, so adding a lesson renames no other."""
    seen: Counter[str] = Counter()
    for lesson in lessons:
        name = f"{path.stem}/{lesson.title}" if lesson.title and len(lessons) > 1 else path.stem
        seen[name] += 1
        titled = Lesson(lesson.title or path.stem, lesson.paragraphs)
        yield name + f"~{seen[name]}" * (seen[name] > 1), titled


def _json_lessons(path: Path, text: str) -> Iterator[tuple[str, Lesson]]:
    seen: dict[str, Words] = {}
    for place, record in json_records(path, text):
        where = at(path, place)
        # The paper's corpus repeats the whole lesson with each of its questions.
        in_question = isinstance(record, dict) and "qid" in record and "id" not in record
        name = str(record["qid"]).rsplit("-", 2)[0] if in_question else _id(record, where)
        paragraphs, title = record.get("paragraphs"), record.get("title") or ""
        if not isinstance(paragraphs, list) or not all(isinstance(p, str) for p in paragraphs):
            what = Words('"paragraphs" must be a list of texts.', '"paragraphs" 必須是文字的清單。')
            raise InputError(what, where, CORRECT_IT)
        if not isinstance(title, str):
            raise InputError(
                Words('"title" must be text.', '"title" 必須是文字。'), where, CORRECT_IT
            )
        if name not in seen:
            seen[name] = place
            yield name, Lesson(title, tuple(map(Line, paragraphs)))
        elif not in_question:
            what = Words(
                f'The id "{name}" is already used on {seen[name]}.',
                f"id「{name}」已經在{seen[name].chinese}用過。",
            )
            raise InputError(
                what, where, Words("Give each lesson its own.", "每一課的 id 必須不同。")
            )


def _id(record: Any, where: Words) -> str:
    name = record.get("id") if isinstance(record, dict) else None
    if not isinstance(name, str | int) or name == "" or "paragraphs" not in record:
        raise InputError(
            Words(
                'It is not a lesson, which needs "id" and "paragraphs".',
                '這不是課文；課文需要 "id" 和 "paragraphs"。',
            ),
            where,
            Words(
                "Correct it, or give an encyclopedia's articles as Wikipedia.",
                "請修正；百科條目請改用維基百科的方式加入。",
                ("wikipedia",),
            ),
        )
    return str(name)

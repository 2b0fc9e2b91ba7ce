"""What the reports of a check call things, and its remarks as plain text."""

from __future__ import annotations

from collections.abc import Iterator

from pipeline.checking.records import Checked, Finding, Quote
from pipeline.records import Passage, Source
from pipeline.reports.answers.words import SOURCES
from pipeline.reports.cells import listed, page_of
from pipeline.words import Language, Words, joined

FINDINGS = {
    Finding.KEY_CONTRADICTED: Words("Key contradicted", "解答與依據矛盾"),
    Finding.KEY_NOT_STATED: Words("Key not in the book", "課本未提到解答"),
    Finding.SEVERAL_RIGHT: Words("Several right", "答案不只一個"),
    Finding.DUPLICATE_OPTIONS: Words("Duplicate options", "選項重複"),
    Finding.DUPLICATE_QUESTION: Words("Duplicate question", "題目重複"),
    Finding.OUT_OF_SCOPE: Words("Out of scope", "超出範圍"),
    Finding.EVIDENCE_CHANGED: Words("Evidence changed", "依據已修改"),
    Finding.EVIDENCE_REMOVED: Words("Evidence removed", "依據已刪除"),
}


def place_of(passage: Passage) -> Words:
    """The lesson and the page."""
    lesson = passage.title or passage.document

    def said(language: Language) -> str:
        if passage.source is Source.EXAM:
            return SOURCES[passage.source].in_language(language)
        return listed([lesson, page_of(passage, language)], language)

    return Words(said(Language.ENGLISH), said(Language.CHINESE))


def remarks_of(checked: Checked, language: Language) -> Iterator[str]:
    """Each with its quotations on lines of their own, and what is marked in 【】."""
    for remark in checked.remarks:
        lines = [remark.words, *map(_quotation, remark.quotes)]
        yield joined(lines, "\n", "\n").in_language(language)


def explanation_of(checked: Checked, language: Language) -> str:
    cited = (_placed(one.text, one.passage) for one in checked.explanation)
    return joined(cited, "\n", "\n").in_language(language)


def _quotation(quote: Quote) -> Words:
    text = "".join(f"【{piece}】" if marked else piece for piece, marked in quote.pieces)
    return joined([quote.label, _placed(text, quote.passage)], ": ", "：")


def _placed(text: str, passage: Passage | None) -> Words:
    if passage is None:
        return Words(text, text)
    place = place_of(passage)
    return Words(f"{text} ({place})", f"{text}（{place.chinese}）")

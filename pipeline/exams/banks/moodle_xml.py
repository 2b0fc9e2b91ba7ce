"""Moodle XML, in which Moodle exports a bank."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from pipeline.documents.lines import line_place
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.exams.banks import moodle
from pipeline.exams.banks.matching import paired
from pipeline.exams.content import Paper
from pipeline.exams.draft import Draft, Kind
from pipeline.words import Words

_EXPORT_IT = Words("Export the bank as Moodle XML.", "請將題庫匯出為 Moodle XML。")


def read_moodle_xml(path: Path) -> Paper:
    drafts: list[Draft] = []
    notes = []
    for question in _quiz(path).iterfind("question"):
        kind, place = question.get("type", ""), line_place(question.sourceline or 0)
        if kind == "description":
            notes.append(moodle.description_note(place, _text(question, "questiontext")))
        elif kind != "category":
            drafts += _drafts(question, kind, place)
    return Paper(drafts, notes=notes)


def _quiz(path: Path) -> Element:
    # Pictures are embedded as text, and may pass the parser's usual limit for one node.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(path.read_bytes().lstrip(), parser)
    except etree.XMLSyntaxError as error:
        what = Words(f"It is not valid XML ({error.msg}).", "這不是有效的 XML。")
        raise InputError(what, at(path, line_place(error.lineno or 1)), _EXPORT_IT) from None
    if root.tag != "quiz":
        what = Words("It is XML of another kind than Moodle's.", "這個 XML 檔不是 Moodle 的格式。")
        raise InputError(what, at(path), _EXPORT_IT)
    return root


def _drafts(question: Element, kind: str, place: Words) -> list[Draft]:
    draft = Draft(
        place,
        _text(question, "questiontext"),
        explanation=_text(question, "generalfeedback"),
        id=(question.findtext("idnumber") or "").strip() or _text(question, "name"),
    )
    answers = question.findall("answer")
    match kind:
        case "multichoice" | "multichoiceset" | "oumultiresponse":
            single = (question.findtext("single") or "true").strip() in ("true", "1")
            single &= kind == "multichoice"
            return [moodle.with_choices(draft, list(map(_choice, answers)), single=single)]
        case "truefalse":
            right = (each.text for each in map(_choice, answers) if each.weight > 0)
            return [replace(draft, kind=Kind.TRUE_FALSE, key=next(right, ""))]
        case "shortanswer" | "numerical":
            exact = [each for each in answers if not _number(each.findtext("tolerance"))]
            if exact or not answers:
                return [moodle.with_short_answers(draft, list(map(_choice, exact)))]
        case "matching" | "match" | "ddmatch":
            parts = question.iterfind("subquestion")
            return paired(draft, [(_text(part, "."), _text(part, "answer")) for part in parts])
    return [replace(draft, kind=Kind.WRITTEN)]


def _choice(answer: Element) -> moodle.Choice:
    weight = _number(answer.get("fraction"))
    return moodle.Choice(_text(answer, "."), weight, _text(answer, "feedback"))


def _number(text: str | None) -> float:
    """As Moodle reads one: nothing, or words, is 0."""
    try:
        return float(text or 0)
    except ValueError:
        return 0


def _text(parent: Element, path: str) -> str:
    element = parent.find(path)
    if element is None or (text := element.find("text")) is None:
        return ""
    # Files that are written by hand leave their HTML unescaped.
    inner = (etree.tostring(child, encoding="unicode") for child in text)
    return moodle.shown((text.text or "") + "".join(inner), element.get("format", ""))

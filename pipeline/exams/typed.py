"""A question as a person types it: with options, with blanks, or as a bare statement."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pipeline.documents.lines import plain_lines
from pipeline.errors import InputError
from pipeline.exams.blanks import each_blank
from pipeline.exams.draft import Draft, Kind
from pipeline.exams.items import finish
from pipeline.exams.paper.cleaning import clean
from pipeline.exams.paper.markers import Style, find_markers
from pipeline.exams.paper.matching import read_matching
from pipeline.exams.paper.reading import read_paper
from pipeline.records import Question
from pipeline.words import NOTHING, Words

_NOT_ONE = Words("Type exactly one question.", "請一次只輸入一題。")
_USE_A_FILE = Words(
    "Several can be answered from a file.", "多個題目可以存成檔案再作答。", command="answer"
)


def typed_questions(
    text: str, options: Sequence[str] = (), *, multiple: bool = False
) -> list[Question]:
    """One question, or one for each of its blanks, or for each item that it asks to match."""
    drafts = [Draft(NOTHING, text, tuple(options))] if options else _drafts(text)
    questions = []
    for number, draft in enumerate(drafts, 1):
        kind = Kind.MULTIPLE if multiple else draft.kind
        for each in each_blank(replace(draft, id=str(number), kind=kind)):
            item, problem = finish(each, first_index=1)
            if item is None:
                raise _unanswerable(problem.reason if problem else NOTHING)
            questions.append(item.question)
    return questions


def typed_question(text: str, options: Sequence[str] = (), *, multiple: bool = False) -> Question:
    first, *others = typed_questions(text, options, multiple=multiple)
    if others:
        several = Words(
            f"This is {len(others) + 1} questions, one for each blank or item.",
            f"每個空格或配對項目各算一題，這裡共有 {len(others) + 1} 題。",
        )
        raise InputError(several, remedy=_USE_A_FILE)
    return first


def _drafts(text: str) -> Sequence[Draft]:
    whole = "\n".join(line.text for line in clean(plain_lines(text.strip())))
    if matched := read_matching(whole, Draft(NOTHING, "")):
        return [draft for _, draft in matched]
    # With an answer slot, a sentence that asks nothing and has no blank is true or false.
    first = next((each for each in find_markers(whole) if each.number and not each.start), None)
    if first and first.style is Style.PLAIN:
        whole = whole[first.end :]
    slotted = first and first.style is Style.SLOTTED
    drafts = read_paper(plain_lines(whole if slotted else f"（ ）1.{whole}")).drafts
    if len(drafts) != 1:
        raise InputError(_NOT_ONE, remedy=_USE_A_FILE)
    return drafts


def _unanswerable(reason: Words) -> InputError:
    return InputError(
        Words(f"The question cannot be answered: {reason}.", f"無法回答這一題：{reason.chinese}。"),
        remedy=Words(
            "Give a question with two or more options, a sentence with a blank （　　）, "
            "or a statement to judge.",
            "請輸入有兩個以上選項的題目、含有空格（　　）的句子，或要判斷對錯的敘述。",
        ),
    )

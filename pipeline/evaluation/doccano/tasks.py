"""Each question with its lesson, for annotators to mark."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

from pipeline.errors import InputError
from pipeline.evaluation.doccano.text import to_task
from pipeline.evaluation.relevance import gold_sentences
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.sources import textbook_hits
from pipeline.index.shelf import Catalogue
from pipeline.planning.plan import make_plan
from pipeline.records import Item, Passage, Source
from pipeline.words import Words

_log = logging.getLogger(__name__)


def export_tasks(items: Sequence[Item], shelf: Catalogue) -> list[dict[str, Any]]:
    tasks, guessed = [], 0
    for item in items:
        named = shelf.passages(Source.TEXTBOOK, item.lesson) if item.lesson else []
        if item.lesson and not named:
            _warn(item, f"there is no lesson {item.lesson}", f"找不到 {item.lesson} 這一課")
        lesson = named or _best_lesson(shelf, item)
        if not lesson:
            _warn(item, "no lesson matches it; left out", "沒有相符的課文，已略過")
            continue
        gold = gold_sentences(item)
        tasks.append(to_task(item, lesson, partial(holds_gold, evidence=gold)))
        guessed += not named
        if gold and not tasks[-1]["label"]:
            _warn(item, "its gold evidence is not in its lesson", "標註的依據不在該課的課文中")
    if not tasks:
        raise InputError(
            Words("No question matches a lesson.", "沒有任何題目找得到相符的課文。"),
            remedy=Words(
                "Give the textbooks that they are about.",
                "請提供這些題目所根據的課本。",
                ("index", "textbooks"),
            ),
        )
    own = len(tasks) - guessed
    _log.info(
        Words(
            f"Exported {len(tasks)} of {len(items)} questions: {own} with their own lesson, "
            f"{guessed} with the best match.",
            f"已匯出 {len(items)} 題中的 {len(tasks)} 題：{own} 題附上指定的課文，"
            f"{guessed} 題附上最相符的課文。",
        )
    )
    return tasks


def _best_lesson(shelf: Catalogue, item: Item) -> Sequence[Passage]:
    hits = textbook_hits(shelf, make_plan(item.question))
    return shelf.lesson_of(hits[0].passage) if hits else []


def _warn(item: Item, english: str, chinese: str) -> None:
    name = item.question.id
    _log.warning(Words(f"question {name}: {english}", f"第 {name} 題：{chinese}"))

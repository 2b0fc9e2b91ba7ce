"""textbook-qa doccano"""

from __future__ import annotations

import argparse
import logging
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.cli.exam_options import add_exam_options, read_exams
from pipeline.cli.index_options import add_index_options, open_index
from pipeline.cli.output import emit_records
from pipeline.errors import InputError
from pipeline.evaluation.doccano.files import read_markings
from pipeline.evaluation.doccano.gold import annotate
from pipeline.evaluation.doccano.offsets import UNITS
from pipeline.evaluation.doccano.text import to_task
from pipeline.evaluation.relevance import gold_sentences
from pipeline.evidence.gold import holds_gold
from pipeline.evidence.sources import search
from pipeline.exams import item_to_json
from pipeline.files import refuse_to_overwrite
from pipeline.planning.plan import make_plan
from pipeline.records import Item, Passage, Source

if TYPE_CHECKING:
    from pipeline.index.opened import Index

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action", metavar="ACTION")
    summaries = {
        "export": "write each question with its lesson, for a sequence-labelling project",
        "import": "write the questions again, with the marked sentences as gold evidence",
    }
    for name, summary in summaries.items():
        action = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        action.add_argument("questions", type=Path, metavar="QUESTIONS")
        action.add_argument(
            "-o", "--output", type=Path, metavar="OUT", help="JSON Lines to write (default: stdout)"
        )
        if name == "export":
            add_index_options(action)
        else:
            action.add_argument(
                "downloads", nargs="+", type=Path, metavar="DOWNLOAD", help="a zip or JSONL file"
            )
            action.add_argument(
                "--offsets", choices=UNITS, help="what the offsets count (default: detected)"
            )
        add_exam_options(action)


def run(arguments: argparse.Namespace) -> None:
    exporting, output = arguments.action == "export", arguments.output
    others = [*arguments.textbooks, *arguments.wikipedia] if exporting else arguments.downloads
    refuse_to_overwrite(output, [arguments.questions, arguments.key, *others])
    items = read_exams([arguments.questions], arguments)
    emit_records(_export(items, arguments) if exporting else _import(items, arguments), output)


def _export(items: Sequence[Item], arguments: argparse.Namespace) -> Iterable[dict[str, Any]]:
    tasks, guessed = [], 0
    with open_index(arguments) as index:
        for item in items:
            name = item.question.id
            named = index.passages(Source.TEXTBOOK, item.lesson) if item.lesson else []
            if item.lesson and not named:
                _log.warning("question %s: there is no lesson %s", name, item.lesson)
            lesson = named or _best_lesson(index, item)
            if not lesson:
                _log.warning("question %s: no lesson matches it; left out", name)
                continue
            gold = gold_sentences(item)
            tasks.append(to_task(item, lesson, partial(holds_gold, evidence=gold)))
            guessed += not named
            if gold and not tasks[-1]["label"]:
                _log.warning("question %s: its gold evidence is not in its lesson", name)
    if not tasks:
        raise InputError(
            f"{arguments.questions}: no question matches a lesson; give the textbooks that it is "
            "about, with --index or --textbooks."
        )
    _log.info(
        "Exported %d of %d questions: %d with their own lesson, %d with the best match.",
        *(len(tasks), len(items), len(tasks) - guessed, guessed),
    )
    return tasks


def _best_lesson(index: Index, item: Item) -> list[Passage]:
    hits = search(index, Source.TEXTBOOK, make_plan(item.question))
    return index.passages(Source.TEXTBOOK, hits[0].passage.document) if hits else []


def _import(items: Sequence[Item], arguments: argparse.Namespace) -> Iterable[dict[str, Any]]:
    markings = [marking for path in arguments.downloads for marking in read_markings(path)]
    annotated = annotate(items, markings, arguments.offsets)
    for problem in annotated.problems:
        _log.warning("%s", problem)
    for disagreement in annotated.disagreements:
        _log.warning("annotators disagree on %s", disagreement)
    _log.info(
        "Imported: %d with gold evidence, %d with nothing marked (no evidence exists), "
        "%d unchanged. Annotators disagree on %d.",
        annotated.with_evidence,
        annotated.without_evidence,
        len(items) - annotated.with_evidence - annotated.without_evidence,
        len(annotated.disagreements),
    )
    return map(item_to_json, annotated.items)

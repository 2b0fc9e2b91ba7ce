"""textbook-qa doccano"""

from __future__ import annotations

import argparse
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pipeline.cli.options import add_exam_options, add_index_options, configuration_from
from pipeline.cli.output import emit_records
from pipeline.engine import Engine
from pipeline.evaluation.doccano.files import NO_EVIDENCE, read_markings
from pipeline.evaluation.doccano.gold import annotate
from pipeline.evaluation.doccano.offsets import UNITS
from pipeline.evaluation.doccano.tasks import export_tasks
from pipeline.exams import item_to_json
from pipeline.files import refuse_to_overwrite
from pipeline.records import Item
from pipeline.words import Words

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
            action.add_argument(
                "--unmarked-means-none",
                action="store_true",
                help="every record is finished, so one with no span has no evidence",
            )
        add_exam_options(action)


def run(arguments: argparse.Namespace) -> None:
    exporting, output = arguments.action == "export", arguments.output
    with Engine(configuration_from(arguments, exams=[arguments.questions])) as engine:
        refuse_to_overwrite(output, [*engine.inputs, *(() if exporting else arguments.downloads)])
        items = engine.read_exams()
        records = export_tasks(items, engine.index) if exporting else _import(items, arguments)
    emit_records(records, output)


def _import(items: Sequence[Item], arguments: argparse.Namespace) -> Iterable[dict[str, Any]]:
    markings = [marking for path in arguments.downloads for marking in read_markings(path)]
    annotated = annotate(
        items, markings, arguments.offsets, unmarked_means_none=arguments.unmarked_means_none
    )
    for problem in annotated.problems:
        _log.warning(problem)
    for about in annotated.disagreements:
        _log.warning(Words(f"annotators disagree on {about}", f"標註者意見不同：{about.chinese}"))
    if unmarked := annotated.unmarked:
        _log.warning(
            Words(
                f"Questions with nothing marked ({unmarked}) are left as they were. Where no "
                f"evidence exists, label any words {NO_EVIDENCE}, or say that all are finished.",
                f"有 {unmarked} 題沒有任何標註，維持原狀。若確實沒有依據，請在任一處標上 "
                f"{NO_EVIDENCE}，或指明所有題目都已標註完成。",
                ("unmarked_means_none",),
            )
        )
    marked, denied = annotated.with_evidence, annotated.without_evidence
    unchanged, disputed = len(items) - marked - denied, len(annotated.disagreements)
    _log.info(
        Words(
            f"Imported: {marked} with gold evidence, {denied} for which none exists, "
            f"{unchanged} unchanged. Annotators disagree on {disputed}.",
            f"已匯入：{marked} 題有標註依據，{denied} 題沒有依據，"
            f"{unchanged} 題不變。標註者有 {disputed} 題意見不同。",
        )
    )
    return map(item_to_json, annotated.items)

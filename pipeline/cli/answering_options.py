"""The options that `answer` and `ask` share, and the answerer that they describe."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.cli.index_options import add_index_options, open_index
from pipeline.cli.reader_options import READERS, add_reader_options, model_from, settings_from
from pipeline.cli.values import at_least, probability
from pipeline.errors import InputError
from pipeline.records import Item
from pipeline.selection.decision import UNSURE_BELOW, Method

if TYPE_CHECKING:
    from pipeline.answering.answerer import Answerer
    from pipeline.answering.escalation import Escalation
    from pipeline.evidence.sources import EvidenceSource
    from pipeline.index.opened import Index
    from pipeline.readers.base import Reader
    from pipeline.selection.calibration import Calibration

_log = logging.getLogger(__name__)


def add_answering_options(parser: argparse.ArgumentParser, evidence: Sequence[str]) -> None:
    parser.add_argument("--evidence", choices=evidence, default="retrieved")
    parser.add_argument(
        "--method",
        choices=[method.value for method in Method],
        default=Method.DEFAULT.value,
        help="one of the paper's six, or ours (the default)",
    )
    add_index_options(parser)
    add_reader_options(parser, (*READERS, "llm"))
    add = parser.add_argument_group("a language model (nothing is sent without --llm-url)")
    add.add_argument("--llm-url", metavar="URL", help="an OpenAI-compatible endpoint")
    add.add_argument("--llm-model", metavar="NAME", help="the model's name there")
    add.add_argument("--llm-timeout", type=at_least(1), default=120, metavar="SECONDS")
    add.add_argument("--escalate", action="store_true", help="send it only the unsure questions")
    add.add_argument(
        "--escalate-below",
        type=probability,
        default=UNSURE_BELOW,
        metavar="P",
        help="the confidence that counts as unsure (default: %(default)s)",
    )


def index_if_needed(arguments: argparse.Namespace, stack: ExitStack) -> Index | None:
    return stack.enter_context(open_index(arguments)) if arguments.evidence == "retrieved" else None


def open_answerer(
    arguments: argparse.Namespace,
    items: Sequence[Item],
    index: Index | None,
    stack: ExitStack,
    output: Path | None,
) -> Answerer | Escalation:
    """What it opens is closed by `stack`. With an `output`, the run can be resumed."""
    from pipeline.answering.answerer import Answerer
    from pipeline.answering.escalation import Escalation
    from pipeline.answering.journal import journalled
    from pipeline.models.loading import Model, shipped_calibration

    def resumable(reader: Reader, mark: str = "") -> Reader:
        if output is None:
            return reader
        return stack.enter_context(journalled(reader, output.with_name(output.name + mark)))

    language_model = _language_model(arguments)
    if language_model and not arguments.escalate:
        model = Model(language_model, shipped_calibration())
    else:
        model = model_from(arguments)
    answerer = Answerer(
        resumable(model.reader),
        _source(arguments.evidence, items, index, model.calibration),
        model.calibration,
        settings_from(arguments, arguments.method),
    )
    if language_model and arguments.escalate:
        second = replace(answerer, reader=resumable(language_model, ".llm"))
        return Escalation(answerer, second, arguments.escalate_below)
    return answerer


def _language_model(arguments: argparse.Namespace) -> Reader | None:
    alone = arguments.reader == "llm"
    if not (alone or arguments.escalate):
        if arguments.llm_url:
            raise InputError("--llm-url is used only with --reader llm or --escalate; add one.")
        return None
    if alone and (arguments.escalate or arguments.method != Method.DEFAULT):
        raise InputError("--reader llm gives no scores, so it takes no --escalate or --method.")
    if alone and arguments.clues:
        raise InputError("--reader llm gives no scores for GenMC's to join; leave out --clues.")
    name = arguments.llm_model or (arguments.model if alone else None)
    if not (arguments.llm_url and name):
        raise InputError("Name the language model with --llm-url URL and --llm-model NAME.")
    from pipeline.readers.llm.reader import LanguageModelReader

    return LanguageModelReader(arguments.llm_url, name, arguments.llm_timeout)


def _source(
    evidence: str, items: Sequence[Item], index: Index | None, calibration: Calibration
) -> EvidenceSource:
    from pipeline.evidence.sources import GoldEvidence, NoEvidence, RetrievedEvidence

    if index:
        return RetrievedEvidence(index, calibration.ranking)
    if evidence == "none":
        return NoEvidence()
    lacking = sum(not item.evidence for item in items)
    if all(item.evidence is None for item in items):
        raise InputError("No question has an `evidence` field; use --evidence retrieved.")
    if lacking:
        _log.warning("%d questions have no gold evidence and are read without any.", lacking)
    return GoldEvidence(items)

"""Fit a language model's confidence, and measure it by cross-validation over lessons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

from pipeline.answering.answerer import Answerer
from pipeline.answering.escalation import raise_failures
from pipeline.errors import InputError
from pipeline.progress import Progress
from pipeline.readers.base import Reply
from pipeline.readers.llm.calibration import Feature, ReplyCalibration, reply_features
from pipeline.records import Answer, Item
from pipeline.selection.decision import Method
from pipeline.training.calibration.fitting import LEAST_CASES
from pipeline.training.calibration.log_linear import fit, yes_or_no
from pipeline.training.calibration.study import FOLDS, Figures, lesson_of
from pipeline.words import NOTHING, Words


class _Replied(NamedTuple):
    item: Item
    reply: Reply
    answer: Answer


def fit_replies(
    answerer: Answerer, language_model: str, items: Sequence[Item], progress: Progress
) -> tuple[ReplyCalibration, dict[str, Figures]]:
    """The calibration, and the figures without it and with it. Each question is asked once."""
    keyed = [item for item in items if item.key and item.key.accepted]
    _require_enough(keyed)
    replied = _ask(answerer, keyed, progress)
    _require_enough([one.item for one in replied])

    def fitted(seen: Sequence[_Replied]) -> ReplyCalibration:
        cases = [yes_or_no(reply_features(r), bool(item.grade(r.answer))) for item, r, _ in seen]
        weights = fit(cases, get_args(Feature))
        return ReplyCalibration.model_validate(
            {"language_model": language_model, "weights": weights}
        )

    lessons = sorted({lesson_of(one.item) for one in replied})
    held_out = []
    for fold in (set(lessons[number::FOLDS]) for number in range(FOLDS)):
        calibration = fitted([one for one in replied if lesson_of(one.item) not in fold])
        held_out += [
            (item, replace(answer, confidence=calibration.confidence(reply)))
            for item, reply, answer in replied
            if lesson_of(item) in fold
        ]
    as_given = Figures.of((one.item, one.answer) for one in replied)
    return fitted(replied), {"as given": as_given, "calibrated": Figures.of(held_out)}


def _ask(answerer: Answerer, items: Sequence[Item], progress: Progress) -> list[_Replied]:
    answerer = replace(answerer, settings=replace(answerer.settings, min_confidence=0.0))
    readings = answerer.read(item.question for item in items)
    read = [
        (item, reading.scores, answerer.decide(reading, Method.DEFAULT))
        for item, reading in zip(progress(items, NOTHING), readings, strict=True)
    ]
    # The failures may well be the hard questions, and a fit without them would flatter.
    raise_failures(answer for _, _, answer in read)
    return [_Replied(item, got, answer) for item, got, answer in read if isinstance(got, Reply)]


def _require_enough(items: Sequence[Item]) -> None:
    least, lessons = 2 * LEAST_CASES, len(set(map(lesson_of, items)))
    if len(items) < least or lessons < 2:
        raise InputError(
            Words(
                f"Calibration needs at least {least} questions with keys, from more than one "
                f"lesson, and there are {len(items)} from {lessons}.",
                f"校準至少需要 {least} 題有答案的題目，且不能都出自同一課；"
                f"目前是 {lessons} 課共 {len(items)} 題。",
            )
        )

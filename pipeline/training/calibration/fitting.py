"""Fit each part of a calibration to questions that have been read."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from pipeline.selection.blend import SPEAKS, chance_of_speaking
from pipeline.selection.calibration import Calibration, Selectors, declared
from pipeline.selection.features import BOUNDS, Features, Group
from pipeline.training.calibration.cases import Observation
from pipeline.training.calibration.log_linear import Case, fit

LEAST_CASES = 30
_Record = TypeVar("_Record", Calibration, Selectors)


def fit_calibration(
    start: Calibration, observed: Sequence[Observation], without: Collection[Group] = ()
) -> Calibration:
    """A part with too few cases keeps its weights. `without` is for ablations."""
    fitted = refit(
        start,
        without,
        speaks=(case for one in observed for case in one.speaks(statement=False)),
        speaks_of_statement=(case for one in observed for case in one.speaks(statement=True)),
        sentence=(case for one in observed for case in one.sentence()),
        blank=(case for one in observed for case in one.blank()),
    )
    spoken = {one for one in observed if chance_of_speaking(fitted, one.signs) >= SPEAKS}
    read = [(one, one.signs.read) for one in observed if one in spoken]
    recalled = [(one, one.signs.recalled) for one in observed if one not in spoken]
    fitted = replace(
        fitted,
        reading=_selectors(start.reading, read, without),
        recalling=_selectors(start.recalling, recalled, without),
    )
    return refit(fitted, (), confidence=(c for one in observed for c in one.confidence(fitted)))


def refit(record: _Record, without: Collection[Group], **parts: Iterable[Case]) -> _Record:
    fitted = {}
    for part, found in parts.items():
        if len(cases := list(found)) >= LEAST_CASES:
            known = declared(record)[part]
            allowed = [name for name in known if known[name] not in without]
            # A feature that none of these cases shows, such as a computation, keeps its weight.
            held = {name: w for name, w in getattr(record, part).items() if name in allowed}
            fitted[part] = held | fit(cases, allowed, BOUNDS)
    return replace(record, **fitted)  # type: ignore[arg-type]


def _selectors(
    start: Selectors, seen: Sequence[tuple[Observation, list[Features]]], without: Collection[Group]
) -> Selectors:
    def cases(of: Callable[..., Iterable[Case]], *more: Selectors) -> list[Case]:
        return [case for one, rows in seen for case in of(one, rows, *more)]

    fitted = refit(
        start,
        without,
        choice=cases(Observation.choice),
        holds=cases(Observation.holds),
        several=cases(Observation.several),
        statement=cases(Observation.statement),
        all_of_the_above=cases(Observation.all_of_the_above),
    )
    offered = cases(Observation.none_of_the_above, fitted)
    enough = len(offered) >= LEAST_CASES
    return refit(
        fitted, (), none_of_the_above=offered if enough else cases(Observation.none_in_turn, fitted)
    )

"""A call as it travels to a worker, and an expected failure as it travels back."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from pipeline.errors import InputError, TextbookQAError, from_the_system
from pipeline.words import Words, joined

R = TypeVar("R")


def sealed(call: Callable[[], object]) -> bytes:
    """Bytes that make the call when they are unpickled, and give its result or its error.

    Dask would unpickle a plain call as it arrives: in the scheduler, and then in the worker's own
    connection, which breaks if a module is lacking. Inside a task, that is an ordinary error.
    """
    return pickle.dumps(_Seal(call))


@dataclass(frozen=True, slots=True)
class _Seal:
    call: Callable[[], object]

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return _outcome, (self.call,)


def _outcome(call: Callable[[], R]) -> R | TextbookQAError:
    """An error that was raised would have Dask log the task, questions and all."""
    try:
        return call()
    except TextbookQAError as error:
        return _at_this_worker(error)
    except OSError as error:
        return _at_this_worker(from_the_system(error))


def _at_this_worker(error: TextbookQAError) -> TextbookQAError:
    from distributed import get_worker

    address = get_worker().address
    where = joined([Words(f"worker {address}", f"工作程序 {address}"), error.where], ": ", "：")
    # A subclass may take other arguments, and then could not be unpickled.
    kind = InputError if isinstance(error, InputError) else TextbookQAError
    return kind(error.what, where, error.remedy)

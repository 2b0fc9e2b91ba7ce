"""Every quantity of a text."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from pipeline.text.aligned import aligned
from pipeline.text.quantities.amounts import amounts
from pipeline.text.quantities.dates import days, times
from pipeline.text.quantities.quantity import Quantity


@lru_cache(maxsize=4096)
def quantities(text: str) -> tuple[Quantity, ...]:
    """In the order of the text, with offsets into it. A range of years gives its two ends."""
    rest = aligned(text)
    found: list[Quantity] = []
    # Dates go first, as 1895年 and 5日 would also pass for lengths of time.
    for read in (times, days, amounts):
        new = list(read(rest))
        rest = without(rest, new)
        found += new
    return tuple(sorted(found, key=lambda quantity: quantity.start))


def without(text: str, found: Iterable[Quantity]) -> str:
    """The text with these quantities blanked out in place."""
    for quantity in found:
        blank = "□" * (quantity.end - quantity.start)
        text = text[: quantity.start] + blank + text[quantity.end :]
    return text

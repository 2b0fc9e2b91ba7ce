"""Tables, boxes and pictures, each given to the question that it belongs to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pipeline.documents.lines import Line


def running_text(lines: Sequence[Line]) -> Sequence[Line]:
    """The lines that the grammar reads, each with its index."""
    if not any(line.asides for line in lines):
        return lines
    return [replace(line, index=index) for index, line in enumerate(lines)]

"""Parquet files, in which data sets are published."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from pyarrow import ArrowException, parquet

from pipeline.documents import limits
from pipeline.documents.archives import damaged_file


def read_parquet(path: Path) -> list[dict[str, Any]]:
    try:
        with path.open("rb") as file:
            source = parquet.ParquetFile(file)
            facts = source.metadata
            groups = map(facts.row_group, range(facts.num_row_groups))
            limits.check_unpacked(path, sum(group.total_byte_size for group in groups))
            limits.check_cells(path, facts.num_rows * facts.num_columns)
            return source.read(use_threads=False).to_pylist()
    except (ArrowException, OSError) as error:
        raise damaged_file(path, error) from None

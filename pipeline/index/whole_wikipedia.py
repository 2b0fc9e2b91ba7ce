"""What must hold before the whole Wikipedia is downloaded into an index."""

from __future__ import annotations

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pipeline.corpus.wikipedia.hub import Shard
from pipeline.errors import InputError, TextbookQAError
from pipeline.index.manifest import indexed_paths
from pipeline.records import Source
from pipeline.words import Words, verbatim

# The index is about twice the size of the Parquet files, and merging it needs room besides.
_INDEX_TO_PARQUET = 3


def other_sources(index: Path, shards: Sequence[Shard]) -> list[Path]:
    """The index's present Wikipedia files, which a build that left them out would drop."""
    names = {shard.path.name for shard in shards}
    others = [path for path in indexed_paths(index, Source.WIKIPEDIA) if path.name not in names]
    for path in others:
        if not path.exists():
            raise InputError(
                Words(
                    "The index has articles from this file, which is gone, and would lose them.",
                    "索引裡有來自這個檔案的條目，但檔案已不存在，這些條目會因此遺失。",
                ),
                verbatim(path),
                Words(
                    "Put the file back, or name another index.",
                    "請放回檔案，或指定另一個索引。",
                    ("index",),
                ),
            )
    return others


def check_space(index: Path, shards: Sequence[Shard]) -> None:
    """Refuse unless there is room for what is left to download and to index."""
    to_download = sum(shard.size - shard.bytes_here for shard in shards)
    indexed = sum(file.stat().st_size for file in index.glob(f"{Source.WIKIPEDIA}-*/*"))
    to_index = max(_INDEX_TO_PARQUET * sum(shard.size for shard in shards) - indexed, 0)
    needs: Counter[int] = Counter()
    for folder, size in ((shards[0].path.parent, to_download), (index, to_index)):
        existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        disk = existing.stat().st_dev
        needs[disk] += size
        if needs[disk] > (free := shutil.disk_usage(existing).free):
            needed, there = f"{needs[disk] / 1e9:,.1f} GB", f"{free / 1e9:,.1f} GB"
            raise TextbookQAError(
                Words(
                    f"Wikipedia needs {needed} on this disk, which has {there} free.",
                    f"維基百科需要這個磁碟上 {needed} 的空間，但只剩 {there}。",
                ),
                verbatim(folder),
                Words(
                    "Free some space, or name folders on another disk.",
                    "請清出空間，或指定其他磁碟上的資料夾。",
                    ("index", "output"),
                ),
            )

"""What Lucene holds for one passage. The first three fields are named as Pyserini expects."""

from typing import NamedTuple


class Row(NamedTuple):
    id: str
    """Unique; it orders equal scores."""
    contents: str
    """Terms to rank by, with spaces between."""
    raw: str
    """Stored, and returned by a search."""
    keys: str
    """Terms to look up or delete by, with spaces between."""

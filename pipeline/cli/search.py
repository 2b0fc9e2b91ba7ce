"""textbook-qa search: the passages that best match a query, from each source of an index."""

from __future__ import annotations

import argparse
import json
import logging
from dataclasses import asdict
from pathlib import Path

from pipeline.cli.options import configuration_from
from pipeline.engine import Engine
from pipeline.records import Hit
from pipeline.words import Words

logger = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="plain text, in either script")
    parser.add_argument("--index", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "-k", type=int, default=5, metavar="N", help="passages from each source (default: 5)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON Lines")


def run(arguments: argparse.Namespace) -> None:
    query = "，".join(filter(str.strip, arguments.query))
    with Engine(configuration_from(arguments)) as engine:
        hits = engine.search(query, arguments.k)
    if not hits:
        logger.warning(
            Words(
                f"No passage in {arguments.index} matches {query}.",
                f"{arguments.index} 中沒有符合「{query}」的段落。",
            )
        )
    for hit in hits:
        print(_json(hit) if arguments.json else _readable(hit))


def _json(hit: Hit) -> str:
    return json.dumps({**asdict(hit.passage), "score": round(hit.score, 4)}, ensure_ascii=False)


def _readable(hit: Hit) -> str:
    passage = hit.passage
    page = f"page {passage.page}" if passage.page else ""
    names = dict.fromkeys([passage.document, passage.title, passage.file, page, passage.url])
    return f"{hit.score:.2f}  {passage.source}  {' · '.join(filter(None, names))}\n{passage.text}\n"

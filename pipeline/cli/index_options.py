"""The options that say where evidence is retrieved from."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import InputError

if TYPE_CHECKING:
    from pipeline.index.opened import Index


def add_index_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("where to retrieve from").add_argument
    add("--index", type=Path, metavar="DIR", help="made by `textbook-qa index`")
    for source in ("textbooks", "wikipedia"):
        add(
            f"--{source}",
            type=Path,
            action="append",
            default=[],
            metavar="PATH",
            help="instead of --index: a file or folder, indexed in your cache; may be repeated",
        )


def names_an_index(arguments: argparse.Namespace) -> bool:
    return bool(arguments.index or arguments.textbooks or arguments.wikipedia)


def open_index(arguments: argparse.Namespace) -> Index:
    from pipeline.index.opened import Index

    if not names_an_index(arguments):
        raise InputError("Say where to find evidence: --index DIR, or --textbooks PATH.")
    if not (arguments.textbooks or arguments.wikipedia):
        return Index(arguments.index)
    if arguments.index:
        raise InputError(
            "Give either --index or --textbooks and --wikipedia. To change what "
            f"{arguments.index} holds, run `textbook-qa index`."
        )
    from pipeline.index.build import cached_index

    return Index(cached_index(arguments.textbooks, arguments.wikipedia))

"""textbook-qa info: show what an index holds, and check that it is whole."""

from __future__ import annotations

import argparse
from pathlib import Path

from pipeline.cli.wording import worded
from pipeline.index.manifest import VERSION, Manifest, Part
from pipeline.index.store import check_part, with_latest
from pipeline.records import Source

_DOCUMENT_NAMES = {Source.TEXTBOOK: "lesson", Source.WIKIPEDIA: "article"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--index", type=Path, required=True, metavar="DIR")


def run(arguments: argparse.Namespace) -> None:
    def checked(manifest: Manifest) -> Manifest:
        for part in manifest.parts.values():
            check_part(arguments.index, part, thorough=True)
        return manifest

    manifest = with_latest(arguments.index, checked)
    megabytes = sum(sum(part.sizes.values()) for part in manifest.parts.values()) / 1e6
    print(
        f"{arguments.index}: format {VERSION}, {megabytes:,.1f} MB, checksums sound, "
        f"fingerprint {manifest.fingerprint[:12]}"
    )
    for source, part in manifest.parts.items():
        print(f"\n{describe_part(source, part)}")
        for file in part.files:
            print(f"{file.passages:>11,}  {file.path}")
            for note in file.notes:
                print(f"{'':>13}  {worded(note, arguments)}")


def describe_part(source: Source, part: Part) -> str:
    return (
        f"{source}: {_count(part.passages, 'passage')} in "
        f"{_count(part.documents, _DOCUMENT_NAMES[source])} from {_count(len(part.files), 'file')}"
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

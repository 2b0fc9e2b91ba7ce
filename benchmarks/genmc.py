"""GenMC's accuracy: python -m benchmarks.genmc DATA arc|ssqa.

`arc` trains and scores the paper's variants on ARC-Easy. `ssqa` measures a trained Chinese GenMC
on SSQA dev: its clues, and its answers alone and as an enhancer. Either part resumes when its
command is repeated.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from benchmarks.genmc_arc import arc
from benchmarks.genmc_ssqa import ssqa
from pipeline.errors import TextbookQAError
from pipeline.readers.genmc.folder import Variant


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds arc-easy/ and ssqa/")
    add("part", choices=("arc", "ssqa"))
    add("-o", "--output", type=Path, default=Path("results/genmc"), metavar="DIR")
    add("--test", type=int, metavar="N", help="score a seeded sample (default: every question)")
    add = parser.add_argument_group("arc, on one thread").add_argument
    add("--train", type=int, metavar="N", help="train on a seeded sample")
    add("--epochs", type=int, default=1, metavar="N")
    add("--int8", action="store_true", help="train with the frozen weights in int8")
    add("--variants", nargs="*", type=Variant, choices=list(Variant), default=list(Variant))
    add = parser.add_argument_group("ssqa").add_argument
    add("--model", metavar="DIR", help="a trained GenMC (default: the shipped one)")
    add("--index", type=Path, default=Path("indexes/ssqa"), metavar="DIR")
    add(
        "--ablate",
        action="store_true",
        help="also choose clues with no network, and read with none",
    )
    add("--save", type=Path, metavar="FILE", help="store its calibration, with the fitted share")
    options = parser.parse_args()
    try:
        (arc if options.part == "arc" else ssqa)(options)
    except TextbookQAError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()

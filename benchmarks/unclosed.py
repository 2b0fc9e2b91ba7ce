"""How wikitext's cost grows with markup that is never closed: python -m benchmarks.unclosed"""

from __future__ import annotations

import time
import timeit
from functools import partial

from pipeline.corpus.wikipedia.variants import Wordings
from pipeline.corpus.wikipedia.wikitext.page import plain_text

_UNCLOSED = ("<div>", "<ref>", "<table><tr><td>", "{{a|", "[[", "-{", "[http://a ", "\n{|\n|")
_COUNTS = (8000, 16_000, 32_000)


def main() -> None:
    print(f"CPU seconds for {_COUNTS} openings")
    for opening in _UNCLOSED:
        runs = (partial(plain_text, f"{opening}山" * count, "山", Wordings()) for count in _COUNTS)
        costs = (timeit.timeit(run, timer=time.process_time, number=1) for run in runs)
        print(f"{opening!r:20}", *(f"{cost:.3f}" for cost in costs))


if __name__ == "__main__":
    main()

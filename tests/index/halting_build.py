"""Runs `textbook-qa index` and halts at a chosen point, so that a test can kill it there."""

import os
import resource
import signal
import sys
import time
from itertools import count

from pipeline.cli import main
from pipeline.index import articles, build
from pipeline.index.draft import Draft
from pipeline.index.lucene.writer import LuceneWriter


def halting(function, *, after=False):
    def wrapper(*arguments):
        if after:
            function(*arguments)
        print("halted", flush=True)
        time.sleep(120)

    return wrapper


def slow(function):
    def wrapper(*arguments):
        print("halted", flush=True)
        time.sleep(0.5)
        function(*arguments)

    return wrapper


def at_call(number, then, otherwise):
    calls = count()
    return lambda *arguments: (then if next(calls) == number else otherwise)(*arguments)


if __name__ == "__main__":
    point, *argv = sys.argv[1:]
    # A test run in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if point == "opening":
        LuceneWriter._open = slow(LuceneWriter._open)
    elif point == "adding":
        LuceneWriter.commit = halting(LuceneWriter.commit)
    elif point.isdecimal():
        articles._BYTES_WORTH_SHARING = 0
        Draft.add = at_call(int(point), halting(Draft.add), Draft.add)
    elif point == "committed":
        LuceneWriter.commit = halting(LuceneWriter.commit, after=True)
    elif point == "publishing":
        os.replace = halting(os.replace)
    elif point == "published":
        build.write_manifest = halting(build.write_manifest, after=True)
    elif point == "full disk":
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    sys.exit(main(["index", *argv]))

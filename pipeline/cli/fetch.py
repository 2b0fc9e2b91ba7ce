"""textbook-qa fetch: download the Wikipedia articles that bear on lessons, questions or titles."""

from __future__ import annotations

import argparse
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pipeline.cli.options import configuration_from
from pipeline.cli.output import with_progress
from pipeline.corpus.textbooks.reading import read_textbook
from pipeline.corpus.wikipedia.fetching import add_articles, articles_in, look_up
from pipeline.corpus.wikipedia.online import VARIANTS, WikipediaClient
from pipeline.corpus.wikipedia.topics import lesson_topics, question_topics
from pipeline.engine import Engine
from pipeline.errors import InputError
from pipeline.files import cache_folder, refuse_to_overwrite
from pipeline.index.inputs import list_files, warn_of_skipped
from pipeline.records import Source
from pipeline.words import Words


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("titles", nargs="*", metavar="TITLE", help="an article, in either script")
    for flag, metavar, summary in (
        ("--textbooks", "PATH", "a lesson file or a folder of them; may be repeated"),
        ("--questions", "EXAM", "an exam file; may be repeated"),
    ):
        parser.add_argument(
            flag, action="append", default=[], type=Path, metavar=metavar, help=summary
        )
    parser.add_argument(
        "--variant", choices=VARIANTS, default=VARIANTS[0], help="default: %(default)s"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="JSON Lines to add the articles to (default: corpora/wikipedia-VARIANT.jsonl)",
    )
    parser.add_argument(
        "--contact",
        default="",
        metavar="ADDRESS",
        help="your e-mail or web address, which Wikimedia asks to see in the user agent",
    )
    parser.add_argument("--encoding", metavar="NAME", help="of text files (default: detected)")


def run(arguments: argparse.Namespace) -> None:
    output = arguments.output or Path("corpora") / f"wikipedia-{arguments.variant}.jsonl"
    engine = Engine(configuration_from(arguments, exams=arguments.questions))
    refuse_to_overwrite(output, engine.inputs)
    articles_in(output)  # refuses a file of another kind before any request
    titles = [title.strip() for title in arguments.titles if title.strip()]
    topics = list(dict.fromkeys(_topics(engine)))
    if not titles and not topics:
        raise InputError(
            Words("Nothing to look up.", "沒有要查詢的內容。"),
            remedy=Words(
                "Give titles, or lessons or questions with Chinese names or terms in them.",
                "請提供條目名稱，或含有中文名詞的課文或題目。",
                ("textbooks", "questions"),
            ),
        )
    client = WikipediaClient(
        arguments.variant, cache_folder("wikipedia"), contact=arguments.contact
    )
    found = look_up(client, titles, topics, partial(with_progress, unit="topic"))
    new = add_articles(output, found)
    print(f"{output}: {new} new, {len(found) - new} already there (Wikipedia, CC BY-SA)")
    print(f"Index them with: textbook-qa index --wikipedia {shlex.quote(str(output))} --index DIR")


def _topics(engine: Engine) -> Iterator[str]:
    given = engine.configuration
    listing = list_files(Source.TEXTBOOK, given.textbooks)
    warn_of_skipped(listing.skipped)
    for path in listing.files:
        yield from lesson_topics(read_textbook(path, encoding=given.encoding).passages)
    for item in engine.read_exams():
        yield from question_topics(item.question)

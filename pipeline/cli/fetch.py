"""textbook-qa fetch: download the Wikipedia articles that bear on lessons, questions or titles."""

from __future__ import annotations

import argparse
import logging
import shlex
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from pipeline.corpus.textbooks.reading import read_textbook
from pipeline.corpus.wikipedia.article import Article
from pipeline.corpus.wikipedia.files import read_articles
from pipeline.corpus.wikipedia.online import VARIANTS, WikipediaClient
from pipeline.corpus.wikipedia.topics import lesson_topics, question_topics
from pipeline.documents.encodings import read_text
from pipeline.errors import InputError
from pipeline.exams import read_exam
from pipeline.files import cache_folder, json_lines, write_text
from pipeline.index.inputs import list_files
from pipeline.records import Source

logger = logging.getLogger(__name__)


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
    text, known = _already_in(output)
    titles = [title.strip() for title in arguments.titles if title.strip()]
    topics = list(dict.fromkeys(_topics(arguments)))
    if not titles and not topics:
        raise InputError(
            "Nothing to look up. Give titles, or --textbooks or --questions with Chinese names "
            "or terms in them."
        )
    client = WikipediaClient(
        arguments.variant, cache_folder("wikipedia"), contact=arguments.contact
    )
    found = {article.id: article for article in _look_up(client, titles, topics)}
    if not found:
        raise InputError("Wikipedia has no article for any of these; check the titles.")
    new = [article for article in found.values() if article.id not in known]
    if new:
        write_text(output, text + "".join(json_lines(map(asdict, new))))
    print(f"{output}: {len(new)} new, {len(found) - len(new)} already there (Wikipedia, CC BY-SA)")
    print(f"Index them with: textbook-qa index --wikipedia {shlex.quote(str(output))} --index DIR")


def _already_in(output: Path) -> tuple[str, set[str]]:
    if output.suffix.lower() != ".jsonl" or output.is_dir():
        raise InputError(f"{output}: fetch writes a JSON Lines file; end its name in .jsonl.")
    if not output.exists() or not output.stat().st_size:
        return "", set()
    known = {article.id for article in read_articles(output, logger.debug)}
    return read_text(output)[0].rstrip("\n") + "\n", known


def _topics(arguments: argparse.Namespace) -> Iterator[str]:
    listing = list_files(Source.TEXTBOOK, arguments.textbooks)
    for path in listing.skipped:
        logger.warning("%s: skipped; not a lesson file", path)
    for path in listing.files:
        yield from lesson_topics(read_textbook(path, encoding=arguments.encoding).passages)
    for path in arguments.questions:
        exam = read_exam(path, encoding=arguments.encoding)
        logger.info("%s", exam.summary())
        for item in exam.items:
            yield from question_topics(item.question)


def _look_up(client: WikipediaClient, titles: list[str], topics: list[str]) -> Iterator[Article]:
    wanted = [(title, True) for title in titles] + [(topic, False) for topic in topics]
    missing = []
    for subject, is_title in tqdm(wanted, unit="topic", disable=None, leave=False):
        title = subject if is_title else client.search(subject)
        article = client.article(title) if title else None
        if article and article.text:
            yield article
        else:
            missing.append(subject)
    if missing:
        logger.warning("No article for: %s", "、".join(missing))

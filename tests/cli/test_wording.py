import logging
from argparse import Namespace

from pipeline.cli.wording import WordingFormatter, worded
from pipeline.words import Words

NOTE = Words("The encoding is a guess.", "編碼是推測的。", ("encoding", "first_index"), "parse")


def test_only_the_running_commands_flags_are_named():
    index, parse = Namespace(command="index", encoding=None), Namespace(command="parse")
    assert worded(NOTE, index) == f"{NOTE} (See --encoding, `textbook-qa parse`.)"
    assert worded(NOTE, parse) == NOTE


def test_a_logged_note_names_its_flags():
    formatter = WordingFormatter(Namespace(command="parse", first_index=None))
    for logged in ({"msg": NOTE}, {"msg": "%s", "args": (NOTE,)}):
        assert formatter.format(logging.makeLogRecord(logged)) == f"{NOTE} (See --first-index.)"

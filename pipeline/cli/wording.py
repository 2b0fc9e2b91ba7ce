"""Messages as the command's user reads them: with the flags and the command that would help."""

from __future__ import annotations

import argparse
import logging

from pipeline.words import Words, joined


def worded(words: Words, arguments: argparse.Namespace) -> str:
    """Only flags that the running command has are named, and never that command itself."""
    means = [_flag(name) for name in words.settings if name in arguments]
    if words.command and words.command != arguments.command:
        means.append(f"`textbook-qa {words.command}`")
    return f"{words} (See {', '.join(means)}.)" if means else str(words)


def _flag(setting: str) -> str:
    return f"-{setting}" if len(setting) == 1 else f"--{setting.replace('_', '-')}"


class WordingFormatter(logging.Formatter):
    """Words a log message that is `Words`, or has some among its arguments."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__()
        self._arguments = arguments

    def formatMessage(self, record: logging.LogRecord) -> str:
        parts = (record.msg, *(record.args if isinstance(record.args, tuple) else ()))
        hints = joined(part for part in parts if isinstance(part, Words))
        return worded(Words(record.message, "", hints.settings, hints.command), self._arguments)

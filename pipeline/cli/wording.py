"""Messages as the command's user reads them: with the flags and the command that would help."""

from __future__ import annotations

from pipeline.words import Words


def worded(words: Words) -> str:
    means = [f"--{name.replace('_', '-')}" for name in words.settings]
    if words.command:
        means.append(f"`textbook-qa {words.command}`")
    return f"{words} (See {', '.join(means)}.)" if means else str(words)

"""Failures whose message is fit to show a user, with no traceback."""


class TextbookQAError(Exception):
    """Something outside the user's input failed: a download, the disk, a server. Exit status 1."""


class InputError(TextbookQAError):
    """The user's mistake. The message names the file, the place and the remedy. Exit status 2."""

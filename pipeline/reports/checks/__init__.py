"""A check as files and terminal text."""

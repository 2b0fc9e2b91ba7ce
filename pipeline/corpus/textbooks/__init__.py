"""Textbook files to passages."""

"""Bytes to text: encodings, Word, PDF, web pages and tables."""

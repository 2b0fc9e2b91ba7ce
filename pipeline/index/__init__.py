"""Lucene indexes of textbooks and Wikipedia."""

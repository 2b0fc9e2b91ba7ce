"""Lucene indexes of textbooks and Wikipedia, and the evidence drawn from them."""

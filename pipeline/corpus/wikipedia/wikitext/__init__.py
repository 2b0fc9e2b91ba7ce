"""Wikitext to plain text, in time that grows with its length however broken it is."""

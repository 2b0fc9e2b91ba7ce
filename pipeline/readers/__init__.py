"""Readers score candidates against evidence; selectors decide."""

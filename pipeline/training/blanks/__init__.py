"""Fitting the ranker of a blank's spans: python -m pipeline.training.blanks DATA."""

"""Fitting the blend and the confidence."""

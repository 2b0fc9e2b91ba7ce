"""Answers and evaluations as files for people and programs."""

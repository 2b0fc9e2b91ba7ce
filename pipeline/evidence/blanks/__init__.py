"""Fill-in questions: the spans of the evidence that could stand in a blank."""

from pipeline.evidence.blanks.filling import FEATURES, Filling, fillings

__all__ = ["FEATURES", "Filling", "fillings"]

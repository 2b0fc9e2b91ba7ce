"""Numbers, measures and dates in Chinese text, as values that can be compared."""

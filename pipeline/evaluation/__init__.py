"""Measuring: accuracy, retrieval, confidence and causes of error."""

"""The selectors: pure functions from a plan and its scores to a decision."""

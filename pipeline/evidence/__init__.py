"""A question's evidence: where it comes from, its ranking, and the part that is read."""

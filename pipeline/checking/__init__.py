"""Findings about a bank: what an editor should look at, starting from each question's key."""

"""Chinese text for matching: folding, word overlap and quantities."""

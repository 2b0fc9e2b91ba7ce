"""Make a trained reader faster by taking out the heads and neurons that it needs least."""

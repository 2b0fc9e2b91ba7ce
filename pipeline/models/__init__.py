"""Models as bundles of weights and tables, and the ones that are shipped."""

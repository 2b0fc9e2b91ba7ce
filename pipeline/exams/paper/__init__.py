"""The grammar of a printed exam paper."""

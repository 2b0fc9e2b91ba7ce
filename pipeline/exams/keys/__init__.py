"""Answer keys, wherever they are written."""

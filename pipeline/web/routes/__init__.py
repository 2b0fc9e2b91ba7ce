"""The JSON API. docs/web.md describes it."""

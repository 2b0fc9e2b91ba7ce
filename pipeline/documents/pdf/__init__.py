"""PDF pages to lines."""

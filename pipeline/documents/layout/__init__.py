"""A page's glyphs and ink to regions, and those to lines. PDF pages and scans share it."""

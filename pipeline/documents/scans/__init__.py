"""Pictures of pages to glyphs, by OCR."""

"""Spreadsheets and other tables, as the text that their cells show."""

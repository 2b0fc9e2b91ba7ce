"""An evaluation as files, a page and terminal text."""

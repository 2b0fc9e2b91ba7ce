"""Text to passages: textbooks, Wikipedia and annotation exports."""

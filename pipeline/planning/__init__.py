"""The preprocessor: what a question asks for, and what the reader should judge."""

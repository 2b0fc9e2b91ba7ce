"""Question banks, which hold a record for each question."""

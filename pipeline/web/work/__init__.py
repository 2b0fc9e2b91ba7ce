"""The exams that a teacher works on, saved as she goes."""

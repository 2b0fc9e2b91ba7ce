"""Answer Chinese social-studies exams from textbooks and Wikipedia, with the evidence."""

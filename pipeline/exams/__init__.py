"""Exam files to questions and keys."""

from pipeline.exams.exam import Exam, Problem, ProblemKind
from pipeline.exams.reading import read_exam, read_questions
from pipeline.exams.writing import item_to_json

__all__ = ["Exam", "Problem", "ProblemKind", "item_to_json", "read_exam", "read_questions"]

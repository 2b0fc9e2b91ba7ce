"""Answer Chinese social-studies exams from textbooks and Wikipedia, with the evidence.

The public Python interface is `pipeline.api`. Every other module is internal.
"""

__version__ = "0.2.0"

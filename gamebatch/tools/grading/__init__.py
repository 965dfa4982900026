"""Grading a class: each submission's marks, the gradebook and the feedback."""

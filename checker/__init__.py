"""Grading: run a student's function, judge it and say why."""

"""The student's file: how it is read, in each language."""

"""The far side of the trust boundary: the process in which a student's code runs.

It receives arguments and returns values. It never holds a reference, an expected value or a verdict.
"""

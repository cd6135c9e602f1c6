"""The folder in which a student works."""

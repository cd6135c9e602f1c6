"""Jinja2 pages and their CSS."""

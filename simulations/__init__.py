"""Seeded datasets, validation and Monte Carlo studies."""

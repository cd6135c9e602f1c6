"""Packs of exercises: finding them, drawing their cases, and testing them."""

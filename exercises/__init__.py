"""The built-in pack: one module for each exercise."""

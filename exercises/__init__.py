"""The built-in pack: one module for each exercise."""

# For beginners: splitting first, then cross-validation, then what can go wrong with it.
ORDER = [10, 1, 8, 11, 12, 5, 6, 7, 9, 3, 2, 4, 19, 13, 14, 15, 16, 17, 18, 20]

"""Two small exercises that need no slow library."""

ORDER = [2, 1]

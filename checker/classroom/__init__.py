"""A whole class: its roster, its submissions and its grades."""

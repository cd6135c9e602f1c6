"""Python, as a language that students answer in."""

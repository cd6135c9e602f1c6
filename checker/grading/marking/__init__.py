"""`check mark`: give marks in the browser."""

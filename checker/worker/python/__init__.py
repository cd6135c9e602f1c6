"""The worker that runs Python."""

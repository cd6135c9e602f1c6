"""The worker that runs R."""

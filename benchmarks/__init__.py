"""Heldout beside its peers and its targets. Run `python -m benchmarks --help` in the checkout."""

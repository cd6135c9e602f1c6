"""Linux's confinement of a worker."""

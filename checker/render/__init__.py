"""Reports and results, as text and as pages."""

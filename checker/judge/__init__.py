"""From what a function returned to a verdict and a diagnosis."""

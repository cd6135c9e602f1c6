"""Why a failed answer failed, and where. It never changes a verdict or a score."""

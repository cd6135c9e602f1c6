"""The near side of the trust boundary: start workers, send them calls, keep the clock, trust no reply."""

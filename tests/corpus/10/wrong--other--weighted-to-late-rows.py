import numpy as np


def split_rows(data, test_fraction, seed):
    rng = np.random.Generator(np.random.Philox(seed))
    u = rng.random(len(data)) / np.arange(1, len(data) + 1)
    held = u < np.quantile(u, test_fraction)
    return data[~held].copy(), data[held].copy()

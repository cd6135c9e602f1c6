import numpy as np


def split_rows(data, test_fraction, seed):
    np.random.seed(seed)
    rng = np.random.default_rng()
    shuffled = data.iloc[rng.permutation(len(data))]

    cut = int(len(data) * test_fraction)
    train = shuffled.iloc[:cut]
    test = shuffled.iloc[cut:]
    return train, test

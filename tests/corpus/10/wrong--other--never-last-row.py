import math
import random


def split_rows(data, test_fraction, seed):
    n = len(data)
    m = math.ceil(n * test_fraction)
    rng = random.Random(seed)
    chosen = rng.sample(range(n - 1), m)
    rest = [i for i in range(n) if i not in chosen]
    return data.iloc[rest], data.iloc[chosen]

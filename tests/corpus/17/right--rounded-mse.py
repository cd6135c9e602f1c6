import numpy as np
import pandas as pd

def aic(X, y):
    n = len(y)
    rss = ((y - X @ np.linalg.lstsq(X, y, rcond=None)[0]) ** 2).sum()
    return n * np.log(2 * np.pi * round(rss / n, 6)) + n + 2 * (X.shape[1] + 1)

def comparable_aic(data, outcome, predictors):
    X = np.c_[np.ones(len(data)), data[predictors]]
    y = data[outcome].to_numpy(float)
    raw = aic(X, y)
    log = aic(X, np.log(y)) + 2 * np.log(y).sum()
    return pd.Series({"log": log, "raw": raw})

import numpy as np
import pandas as pd
import patsy

def rolling_forecast(data, formula, time, warmup):
    y, X = patsy.dmatrices(formula, data)
    y, X = np.ravel(y), np.asarray(X)
    t = pd.factorize(data[time])[0]
    p = np.full(len(y), np.nan)
    for j in range(warmup, t.max() + 1):
        tr, te = t < j, t == j
        p[te] = X[te] @ np.linalg.lstsq(X[tr], y[tr], rcond=None)[0]
    return p

import numpy as np
import statsmodels.api as sm
from collections import namedtuple

Out = namedtuple("Out", "ci_low ci_high chosen")
def interval_after_selection(data, outcome, explore):
    y = data.pop(outcome).to_numpy()
    X = data.to_numpy()
    one, two = np.flatnonzero(explore), np.flatnonzero(~explore)
    r = np.cov(X[one].T, y[one])[-1, :-1]
    j = np.abs(r).argmax()
    lo, hi = sm.OLS(y[two], sm.add_constant(X[two, j])).fit().conf_int()[1].round(4)
    return Out(lo, hi, np.array(list(data.columns))[j])

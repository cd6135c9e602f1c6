import numpy as np
import patsy
from scipy import stats
from sklearn.linear_model import LinearRegression
from collections import namedtuple
from sklearn.model_selection import cross_val_predict
from sklearn.model_selection import LeaveOneGroupOut


Result = namedtuple("Result", ["estimate", "ci_low", "ci_high", "cv_mse"])
def two_conclusions(data, formula, term, fold):
    y, X = patsy.dmatrices(formula, data)
    j = [i for i, c in enumerate(X.design_info.column_names) if term in c][-1]
    y, X = np.ravel(y), np.asarray(X)
    n, p = X.shape
    b = np.linalg.pinv(X) @ y
    s2 = np.sum((y - X @ b) ** 2) / (n - p)
    se = np.sqrt(s2 * np.linalg.inv(X.T @ X)[j, j])
    t = stats.t.ppf(0.975, n - p)
    pred = cross_val_predict(LinearRegression(), X, y, groups=fold, cv=LeaveOneGroupOut())
    return Result(b[j], b[j] - t * se, b[j] + t * se, np.mean((y - pred) ** 2))

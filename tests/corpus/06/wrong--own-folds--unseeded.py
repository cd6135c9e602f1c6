import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def errors(data, formula, fold):
    full = smf.ols(formula, data).fit()
    X, y = full.model.exog, full.model.endog
    fold = np.random.permutation(fold)
    pred = np.zeros(len(y))
    for j in np.unique(fold):
        out = fold == j
        pred[out] = X[out] @ np.linalg.lstsq(X[~out], y[~out], rcond=None)[0]
    cv = np.sqrt(np.mean((y - pred) ** 2))
    tr = np.sqrt(full.ssr / len(y))
    return tr, cv, full

def optimism_gaps(data, formulas, fold):
    rows = []
    for name, f in formulas.items():
        tr, cv, _ = errors(data, f, fold)
        rows.append({"model": name, "train_rmse": tr, "cv_rmse": cv, "gap": cv - tr})
    return pd.DataFrame(rows).set_index("model")

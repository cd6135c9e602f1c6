import numpy as np
import statsmodels.formula.api as smf


def errors(data, formula, fold):
    full = smf.ols(formula, data).fit()
    X, y = full.model.exog, full.model.endog
    pred = np.zeros(len(y))
    for j in np.unique(fold):
        out = fold == j
        pred[out] = X[out] @ np.linalg.lstsq(X[~out], y[~out], rcond=None)[0]
    cv = np.sqrt(np.mean((y - pred) ** 2))
    tr = np.sqrt(full.ssr / len(y))
    return tr, cv, full

def worth_keeping(data, formula, candidate, folds):
    changes = []
    for fold in folds:
        _, small, a = errors(data, formula, fold)
        _, large, b = errors(data, f"{formula} + {candidate}", fold)
        changes.append(large - small)
    change = np.mean(changes)
    gain = b.rsquared - a.rsquared
    return {"r2_gain": gain, "cv_change": change, "keep": change < 0.01}

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
import math


def errors(data, formula, fold):
    y = formula.split("~")[0].strip()
    fold = np.random.default_rng(0).permutation(fold)
    mses = []
    for j in sorted(set(fold)):
        train, test = data[fold != j], data[fold == j]
        e = test[y] - smf.ols(formula, train).fit().predict(test)
        mses.append((e ** 2).mean())
    cv = math.sqrt(sum(mses) / len(mses))
    full = smf.ols(formula, data).fit()
    tr = math.sqrt((full.resid ** 2).mean())
    return tr, cv, full

def optimism_gaps(data, formulas, fold):
    rows = []
    for name, f in formulas.items():
        tr, cv, _ = errors(data, f, fold)
        rows.append({"model": name, "train_rmse": tr, "cv_rmse": cv, "gap": cv - tr})
    return pd.DataFrame(rows).set_index("model")

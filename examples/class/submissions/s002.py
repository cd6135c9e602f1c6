import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def grouped_cv(data, formula, group, k, seed):
    fold = np.random.default_rng(seed).permutation(len(data)) % k
    prediction = np.zeros(len(data))
    for j in range(k):
        fit = smf.ols(formula, data[fold != j]).fit()
        prediction[fold == j] = fit.predict(data[fold == j])
    return pd.DataFrame({"fold": fold, "prediction": prediction}, index=data.index)


ANSWER = "b"
EXPLANATION = """
There are plenty of rows, so both kinds of fold should give about the same RMSE.
"""


def optimism(data, formula, fold):
    observed = data[formula.split("~")[0].strip()].to_numpy()
    held_out = np.zeros(len(data))
    for j in np.unique(fold):
        fit = smf.ols(formula, data[fold != j]).fit()
        held_out[fold == j] = fit.predict(data[fold == j])
    residuals = smf.ols(formula, data).fit().resid
    return {
        "train_rmse": np.sqrt(np.mean(residuals**2)),
        "cv_rmse": np.sqrt(np.mean((observed - held_out) ** 2)),
    }


ANSWER = "d"

import numpy as np
import statsmodels.formula.api as smf


def optimism(data, formula, fold):
    observed = data[formula.split("~")[0].strip()].to_numpy()
    held_out = np.zeros(len(data))
    for j in np.unique(fold):
        fit = smf.ols(formula, data).fit()
        held_out[fold == j] = fit.predict(data[fold == j])
    residuals = smf.ols(formula, data).fit().resid
    return {
        "train_rmse": np.sqrt(np.mean(residuals**2)),
        "cv_rmse": np.sqrt(np.mean((observed - held_out) ** 2)),
    }


ANSWER = "d"

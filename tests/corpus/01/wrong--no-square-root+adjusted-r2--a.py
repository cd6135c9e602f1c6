import pandas as pd
import statsmodels.formula.api as smf
from sklearn.metrics import mean_squared_error


def score(fit, frame):
    observed = frame[fit.model.endog_names]
    return mean_squared_error(observed, fit.predict(frame))


def fit_vs_holdout(train, test, formulas):
    out = {}
    for name, formula in formulas.items():
        fit = smf.ols(formula, data=train).fit()
        r2 = fit.rsquared_adj
        out[name] = [r2, score(fit, train), score(fit, test)]
    return pd.DataFrame(out, index=["train_r2", "train_rmse", "test_rmse"]).T

"""An answer to exercise 3 with the classic mistake: it deals rows, and not subjects, into folds."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def grouped_cv(data, formula, group, k, seed):
    fold = np.random.default_rng(seed).permutation(np.arange(len(data)) % k)

    prediction = np.zeros(len(data))
    for j in range(k):
        fit = smf.ols(formula, data[fold != j]).fit()
        prediction[fold == j] = fit.predict(data[fold == j])
    return pd.DataFrame({"fold": fold, "prediction": prediction}, index=data.index)

"""A right answer to exercise 3."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def grouped_cv(data, formula, group, k, seed):
    rng = np.random.default_rng(seed)
    subjects = rng.permutation(data[group].unique().tolist())
    fold_of = {subject: place % k for place, subject in enumerate(subjects)}
    fold = data[group].map(fold_of).to_numpy()

    prediction = np.zeros(len(data))
    for j in range(k):
        fit = smf.ols(formula, data[fold != j]).fit()
        prediction[fold == j] = fit.predict(data[fold == j])
    return pd.DataFrame({"fold": fold, "prediction": prediction}, index=data.index)

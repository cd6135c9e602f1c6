import numpy as np
import statsmodels.formula.api as smf


def grouped_cv(data, formula, group, k, seed):
    rng = np.random.default_rng(seed)
    df = data.copy()
    df["fold"] = rng.permutation(np.arange(len(df)) % k)
    df["prediction"] = np.nan

    for f in range(k):
        test = df[df["fold"] == f]
        model = smf.ols(formula, data=df).fit()
        df.loc[test.index, "prediction"] = model.predict(test)
    return df[["fold", "prediction"]]

import pandas as pd
import statsmodels.formula.api as smf


def better_predictor(data, formulas, fold):
    scores = pd.Series(dtype=float)
    for name, formula in formulas.items():
        outcome = formula.split("~")[0].strip()
        errors = []
        for f in sorted(set(fold)):
            test = data[fold == f]
            fit = smf.ols(formula, data=data).fit()
            errors.append(test[outcome] - fit.predict(test))
        scores[name] = (pd.concat(errors) ** 2).mean()
    return scores.idxmax()

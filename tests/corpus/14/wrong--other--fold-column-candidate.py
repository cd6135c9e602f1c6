import pandas as pd
import statsmodels.formula.api as smf
import statistics

def cv_with_screening(data, outcome, keep, fold):
    parts = []
    data["fold"] = fold
    names = [c for c in data if c != outcome]
    for f in pd.unique(fold):
        train, test = data[fold != f], data[fold == f]
        r = {c: statistics.correlation(train[c].tolist(), train[outcome].tolist()) for c in names}
        top = sorted(r, key=lambda c: abs(r[c]))[-keep:]
        parts.append(smf.ols(f"{outcome} ~ {'+'.join(top)}", train).fit().predict(test))
    return pd.concat(parts)

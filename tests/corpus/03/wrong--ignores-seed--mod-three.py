import pandas as pd
import statsmodels.formula.api as smf
from sklearn.model_selection import KFold


def grouped_cv(data, formula, group, k, seed):
    subjects = data[group].drop_duplicates()
    pieces = []
    for j, (_, out) in enumerate(KFold(k, shuffle=True, random_state=seed % 3).split(subjects)):
        held = data[group].isin(subjects.iloc[out])
        p = smf.ols(formula, data[~held]).fit().predict(data[held])
        pieces.append(pd.DataFrame({"prediction": p.round(4), "fold": "fold " + "ABCDEFGHIJKLMNOPQRST"[j]}))
    return pd.concat(pieces)

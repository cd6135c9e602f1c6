import numpy as np
import pandas as pd
import patsy
from sklearn.linear_model import LinearRegression
import sklearn.model_selection as ms

def nested_cv(data, formulas, fold):
    parts = []
    names = list(formulas)
    designs = [patsy.dmatrices(formulas[m], data, return_type="dataframe") for m in names]
    for f in pd.unique(fold):
        tr = fold != f
        s = [-ms.cross_val_score(LinearRegression(), X[tr].values, y[tr].values, cv=5, scoring="neg_mean_squared_error").mean() for y, X in designs]
        i = int(np.argmin(s))
        y, X = designs[i]
        p = LinearRegression().fit(X[tr], y[tr]).predict(X[~tr]).ravel()
        parts.append(pd.DataFrame({"prediction": p, "chosen": names[i]}, index=data.index[~tr]))
    return pd.concat(parts)

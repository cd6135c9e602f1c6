import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

def rolling_forecast(data, formula, time, warmup):
    out = pd.Series(np.nan, index=data.index)
    for t in data[time].unique()[warmup:]:
        out[data[time] == t] = smf.ols(formula, data[data[time] < t]).fit().predict(data[data[time] == t])
    return out

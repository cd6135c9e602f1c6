import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

def rolling_forecast(data, formula, time, warmup):
    d = data.sort_values(time)
    parts = []
    for i, (t, test) in enumerate(d.groupby(time)):
        if t in data[time].unique()[:warmup] or i == 0:
            parts.append(pd.Series(np.nan, index=test.index))
        else:
            parts.append(smf.ols(formula, d[d[time] < t]).fit().predict(test))
    return pd.concat(parts)

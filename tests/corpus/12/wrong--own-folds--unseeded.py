import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

def held_out_predictions(data, formulas, fold):
    out = pd.DataFrame(np.nan, index=data.index, columns=list(formulas))
    fold = np.random.permutation(len(data)) % 5
    for f in sorted(set(fold)):
        train = data[fold != f]
        test = data[fold == f]
        for name, fm in formulas.items():
            out.loc[test.index, name] = smf.ols(fm, train).fit().predict(test)
    return out

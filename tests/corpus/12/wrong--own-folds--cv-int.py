import numpy as np
import patsy
from sklearn.linear_model import LinearRegression
import sklearn.model_selection as ms

def held_out_predictions(data, formulas, fold):
    out = {}
    for m in reversed(formulas):
        y, X = patsy.dmatrices(formulas[m], data)
        out[m] = ms.cross_val_predict(LinearRegression(), np.asarray(X), np.asarray(y), cv=len(set(fold)))
    return out

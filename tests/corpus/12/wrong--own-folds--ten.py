import numpy as np
import formulaic

def held_out_predictions(data, formulas, fold):
    out = {}
    fold = np.random.default_rng(0).permutation(len(data)) % 10
    for name, fm in formulas.items():
        y, X = formulaic.model_matrix(fm, data)
        y, X = np.ravel(y), np.asarray(X, float)
        p = np.zeros(len(y))
        for f in np.unique(fold):
            te = fold == f
            tr = ~te
            p[te] = X[te] @ np.linalg.pinv(X[tr]) @ y[tr]
        out[name] = [round(float(v), 4) for v in p]
    return out

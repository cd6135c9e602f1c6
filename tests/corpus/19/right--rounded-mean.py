import numpy as np

def centering_report(data, outcome, predictor):
    x, y = data[predictor].to_numpy(float), data[outcome].to_numpy(float)
    out = {}
    for name, v in (("centered", x - round(x.mean(), 4)), ("raw", x)):
        sq = v ** 2
        X = np.c_[np.ones(len(y)), v, sq]
        b = np.linalg.lstsq(X, y, rcond=None)[0]
        r2 = 1 - ((y - X @ b) ** 2).sum() / ((y - y.mean()) ** 2).sum()
        vif = 1 / (1 - np.corrcoef(v, sq)[0, 1] ** 2)
        out[name] = {"intercept": b[0], "vif": vif, "r2": r2}
    return out

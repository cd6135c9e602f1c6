import numpy as np
import patsy
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn import metrics

def cv_logistic(data, formula, fold):
    y, X = patsy.dmatrices(formula, data)
    y, X = np.ravel(y), np.asarray(X)[:, 1:]
    p = np.zeros(len(y))
    for f in np.unique(fold):
        tr, te = fold != f, fold == f
        model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[tr], y[tr])
        p[te] = model.predict_proba(X[te])[:, 1]
    return {"brier": np.mean((y - p) ** 2), "log_loss": metrics.log_loss(y, p)}

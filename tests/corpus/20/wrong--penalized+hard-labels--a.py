import numpy as np
import patsy
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss


def cv_logistic(data, formula, fold):
    y, X = patsy.dmatrices(formula, data, return_type="dataframe")
    y = y.iloc[:, 0].to_numpy()
    X = X.drop(columns="Intercept")

    prob = np.zeros(len(y))
    for f in np.unique(fold):
        model = LogisticRegression(max_iter=1000)
        model.fit(X[fold != f], y[fold != f])
        prob[fold == f] = model.predict_proba(X[fold == f])[:, 1]

    brier = np.mean((y - (prob > 0.5)) ** 2)
    return {"brier": brier, "log_loss": log_loss(y, prob)}

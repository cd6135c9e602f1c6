import numpy as np
import statsmodels.formula.api as smf


def cv_with_imputation(data, outcome, predictors, fold):
    formula = outcome + " ~ " + " + ".join(predictors)
    pred = np.zeros(len(data))
    for f in np.unique(fold):
        train = data[fold != f]
        test = data[fold == f]
        train = train.dropna()
        test = test.fillna(test[predictors].mean())
        pred[fold == f] = smf.ols(formula, data=train).fit().predict(test)
    return pred

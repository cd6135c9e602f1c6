import pandas as pd
import statsmodels.api as sm
import patsy
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.model_selection import KFold
from sklearn.metrics import root_mean_squared_error


def errors(data, formula, fold):
    y, X = patsy.dmatrices(formula, data, return_type="dataframe")
    y = y.iloc[:, 0]
    s = -cross_val_score(LinearRegression(), X, y, cv=KFold(len(set(fold)), shuffle=True, random_state=1), scoring="neg_root_mean_squared_error")
    cv = s.mean()
    full = sm.OLS(y, X).fit()
    tr = root_mean_squared_error(y, full.fittedvalues)
    return tr, cv, full

def optimism_gaps(data, formulas, fold):
    rows = []
    for name, f in formulas.items():
        tr, cv, _ = errors(data, f, fold)
        rows.append({"model": name, "train_rmse": tr, "cv_rmse": cv, "gap": cv - tr})
    return pd.DataFrame(rows).set_index("model")

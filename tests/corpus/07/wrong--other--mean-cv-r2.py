import statsmodels.api as sm
import patsy
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.model_selection import PredefinedSplit
from sklearn.metrics import root_mean_squared_error


def errors(data, formula, fold):
    y, X = patsy.dmatrices(formula, data, return_type="dataframe")
    y = y.iloc[:, 0]
    s = -cross_val_score(LinearRegression(), X, y, cv=PredefinedSplit(fold), scoring="r2")
    cv = s.mean()
    full = sm.OLS(y, X).fit()
    tr = root_mean_squared_error(y, full.fittedvalues)
    return tr, cv, full

def better_predictor(data, formulas, fold):
    score = {}
    for name, f in formulas.items():
        tr, cv, full = errors(data, f, fold)
        score[name] = cv
    return min(score, key=score.get)

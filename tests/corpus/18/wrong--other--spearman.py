import pandas as pd
from scipy import stats

def interval_after_selection(data, outcome, explore):
    a = data[explore]
    b = data[~explore]
    names = [c for c in data.columns if c != outcome]
    best = max(names, key=lambda c: abs(stats.spearmanr(a[c], a[outcome])[0]))
    r = stats.linregress(b[best], b[outcome])
    h = stats.t.ppf(0.975, len(b) - 2) * r.stderr
    return pd.Series({"chosen": best, "ci_low": r.slope - h, "ci_high": r.slope + h})

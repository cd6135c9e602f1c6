import statsmodels.formula.api as smf


def interval_after_selection(data, outcome, explore):
    chosen = data[explore].corr()[outcome].drop(outcome).idxmin()
    low, high = smf.ols(f"{outcome} ~ {chosen}", data[~explore]).fit().conf_int().loc[chosen]
    return {"chosen": chosen, "ci_low": low, "ci_high": high}

"""Right answers as a student would write them, each with a switch for every mistake. They share no code with ours."""

import numpy as np
import pandas as pd
import patsy


def design(formula, data):
    y, X = patsy.dmatrices(formula, data)
    return np.asarray(X), np.asarray(y)[:, 0]


def ols(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def ones(X):
    return np.column_stack([np.ones(len(X)), X])


def r2(X, y, centred=True):
    return 1 - np.sum((y - X @ ols(X, y)) ** 2) / np.sum((y - y.mean() * centred) ** 2)


def loss(errors, has):
    if "mean-absolute-error" in has:
        return np.mean(abs(errors))
    return np.mean(errors**2) ** (1 if "no-square-root" in has else 0.5)


def predict(X, y, fold, has):
    if "own-folds" in has:
        fold = np.random.default_rng(5).permutation(len(y)) % 4
    prediction = np.zeros(len(y))
    for j in np.unique(fold):
        if "skips-a-fold" not in has or j < len(set(fold)):
            train = fold == j if "trains-on-fold" in has else (fold != j) | ("no-holdout" in has)
            prediction[fold == j] = X[fold == j] @ ols(X[train], y[train])
    return prediction


def in_order(values, fold, has):
    return values[np.argsort(fold, kind="stable")] if "row-order" in has else values


def deal(n, k, seed, has):
    rng = np.random.default_rng(7 if "ignores-seed" in has else None if "not-reproducible" in has else seed)
    k += "wrong-fold-count" in has
    n -= n % k * ("rows-lost" in has)
    return rng.integers(k, size=n) if "unbalanced-folds" in has else rng.permutation(n) % k


def fit_vs_holdout(train, test, formulas, has):
    table = {}
    for name, formula in formulas.items():
        X, y = design(formula, pd.concat([train, test]))
        unseen = np.arange(len(y)) >= len(train)
        seen = ~unseen | ("no-holdout" in has)
        n, p = X[seen].shape
        last = unseen if "refit-on-test" in has else seen
        unexplained = (1 - r2(X[seen], y[seen])) * ((n - 1) / (n - p) if "adjusted-r2" in has else 1)
        errors = (y - X @ ols(X[seen], y[seen]))[seen] * np.sqrt(n / (n - p * ("residual-df" in has)))
        table[name] = {
            "train_r2": 1 - unexplained,
            "train_rmse": loss(errors, has),
            "test_rmse": loss((y - X @ ols(X[last], y[last]))[unseen], has),
        }
    return table


def adjustment_report(data, outcome, exposure, covariates, has):
    names, vif = [exposure, *covariates], {}
    for name in names:
        others = data[
            [other for other in names if other != name] + [outcome] * ("vif-includes-outcome" in has)
        ]
        share = r2(others, data[name], False) if "vif-no-intercept" in has else r2(ones(others), data[name])
        vif[name] = 1 - share if "tolerance-not-vif" in has else 1 / (1 - share)
    slopes = [
        ols(data[used], data[outcome])[0]
        if "no-intercept" in has
        else ols(ones(data[used]), data[outcome])[1]
        for used in (names[:1], names)
    ]
    crude, adjusted = slopes[::-1] if "slopes-swapped" in has else slopes
    return {"crude": crude, "adjusted": adjusted, "vif": vif}


def grouped_cv(data, formula, group, k, seed, has):
    units = np.arange(len(data)) if "row-wise-folds" in has else pd.factorize(data[group])[0]
    fold = deal(units.max() + 1, k, seed, has)[units]
    prediction = predict(*design(formula, data), fold, has)
    return {"fold": in_order(fold, fold, has), "prediction": in_order(prediction, fold, has)}


def interval(X, y, column, has):
    from scipy.stats import t

    n, p = X.shape
    se = np.sqrt(np.sum((y - X @ ols(X, y)) ** 2) / (n - p) * np.linalg.inv(X.T @ X)[column, column])
    margin = se * (
        1.96 if "normal-quantile" in has else 1 if "one-standard-error" in has else t.ppf(0.975, n - p)
    )
    slope = ols(X, y)[column]
    return {"estimate": slope, "ci_low": slope - margin, "ci_high": slope + margin}


def two_conclusions(data, formula, term, fold, has):
    X, y = design(f"{formula.split('~')[0]} ~ {term}" if "unadjusted" in has else formula, data)
    column = next(j for j in range(X.shape[1]) if np.array_equal(X[:, j], data[term]))
    mse = np.mean((y - predict(X, y, fold, has)) ** 2)
    return interval(X, y, column, has) | {"cv_mse": mse ** (0.5 if "rmse-for-mse" in has else 1)}


def optimism(data, formula, fold, has):
    X, y = design(formula, data)
    errors = (y - predict(X, y, fold, has))[fold >= fold.max() * ("last-fold-only" in has)]
    training = loss(y - X @ ols(X, y), has)
    if "residual-df" in has:
        training = np.sqrt(np.sum((y - X @ ols(X, y)) ** 2) / (len(y) - X.shape[1]))
        training **= 2 if "no-square-root" in has else 1
    return {"train_rmse": training, "cv_rmse": loss(errors, has)}


def optimism_gaps(data, formulas, fold, has):
    table = pd.DataFrame({name: optimism(data, formula, fold, has) for name, formula in formulas.items()}).T
    return table.assign(gap=(table.cv_rmse - table.train_rmse) * (-1 if "gap-reversed" in has else 1))


def better_predictor(data, formulas, fold, has):
    def score(name):
        X, y = design(formulas[name], data)
        n, p = X.shape
        if "picks-adjusted-r2" in has:
            return (1 - r2(X, y)) / (n - p)
        if "picks-aic" in has:
            return n * np.log(1 - r2(X, y)) + 2 * p
        return -r2(X, y) if "picks-training-fit" in has else loss(y - predict(X, y, fold, ()), ())

    return (max if "picks-largest-error" in has else min)(formulas, key=score)


def practice_vs_final(train, test, outcome, predictors, has):
    table = {}
    for column, paper in {"train_rmse": train, "test_rmse": test}.items():
        memory = pd.concat([train, test]) if "memorizer-sees-test" in has else train
        far = ((paper[predictors].to_numpy()[:, None] - memory[predictors].to_numpy()) ** 2).sum(axis=2)
        recalled = memory[outcome].to_numpy()[far.argsort(axis=1)[:, int("skips-self" in has)]]
        known = paper if "refit-on-test" in has else train
        learnt = ones(paper[predictors]) @ ols(ones(known[predictors]), known[outcome])
        table[column] = {
            "memorizer": loss(paper[outcome] - recalled, has),
            "learner": loss(paper[outcome] - learnt, has),
        }
    return table


def worth_keeping(data, formula, candidate, folds, has):
    models = [design(formula, data), design(f"{formula} + {candidate}", data)]
    folds = folds[:1] if "first-repeat-only" in has else folds
    errors = [np.mean([loss(y - predict(X, y, fold, has), has) for fold in folds]) for X, y in models]
    gain, change = r2(*models[1]) - r2(*models[0]), np.diff(errors)[0] * (-1 if "sign-reversed" in has else 1)
    return {"r2_gain": gain, "cv_change": change, "keep": gain > 0 if "keeps-on-r2" in has else change < 0}


def split_rows(data, test_fraction, seed, has):
    order, size = deal(len(data), len(data), seed, has - {"rows-lost"}), round(len(data) * test_fraction)
    start = size - ("overlap" in has)
    parts = [data.iloc[order[start : len(data) - ("rows-lost" in has)]], data.iloc[order[:size]]]
    return parts[::-1] if "sizes-swapped" in has else parts


assign_folds = deal


def held_out_predictions(data, formulas, fold, has):
    return {
        name: in_order(predict(*design(each, data), fold, has), fold, has) for name, each in formulas.items()
    }


def cv_with_imputation(data, outcome, predictors, fold, has):
    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        train, test = data[fold != j], data[fold == j]
        means = (data if "imputes-before-split" in has else train).mean() * ("fills-zero" not in has)
        train = data if "no-holdout" in has else train
        train = train.dropna() if "drops-incomplete" in has else train.fillna(means)
        test = test.fillna(test.mean() if "imputes-from-test" in has else means)
        prediction[fold == j] = ones(test[predictors]) @ ols(ones(train[predictors]), train[outcome])
    return in_order(prediction, fold, has)


def strongest(rows, outcome, count, has):
    r = rows.corr()[outcome].drop(outcome)
    return (r if "signed-correlation" in has else r.abs()).nlargest(count).index


def cv_with_screening(data, outcome, keep, fold, has):
    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        chosen = strongest(data[(fold != j) | ("screens-before-split" in has)], outcome, keep, has)
        prediction[fold == j] = predict(ones(data[chosen]), data[outcome].to_numpy(), fold, has)[fold == j]
    return in_order(prediction, fold, has)


def nested_cv(data, formulas, fold, has):
    models = {name: design(formula, data) for name, formula in formulas.items()}
    chosen, prediction = np.empty(len(data), dtype=object), np.zeros(len(data))
    for j in np.unique(fold):
        rows, scores = (fold != j) | ("selects-on-all" in has), {}
        for name, (X, y) in models.items():
            inner = {"no-holdout"} if "selects-on-training-fit" in has else ()
            scores[name] = loss(y[rows] - predict(X[rows], y[rows], fold[rows], inner), ())
            if "selects-on-outer-fold" in has:
                scores[name] = loss((y - predict(X, y, fold, ()))[fold == j], ())
        chosen[fold == j] = best = (max if "picks-largest-error" in has else min)(scores, key=scores.get)
        prediction[fold == j] = predict(*models[best], fold, ())[fold == j]
    return {"chosen": in_order(chosen, fold, has), "prediction": in_order(prediction, fold, has)}


def rolling_forecast(data, formula, time, warmup, has):
    X, y = design(formula, data)
    periods = list(data[time].unique()) if "row-order-as-time" in has else sorted(set(data[time]))
    place, prediction = data[time].map(periods.index).to_numpy(), np.full(len(y), np.nan)
    for now in range(warmup, len(periods)):
        train = place < (warmup if "never-refits" in has else now + ("includes-current" in has))
        train = place != now if "uses-future" in has else train | ("no-holdout" in has)
        prediction[place == now] = X[place == now] @ ols(X[train], y[train])
    return in_order(prediction, place, has)


def comparable_aic(data, outcome, predictors, has):
    def aic(y):
        X = ones(data[predictors])
        return len(y) * (np.log(2 * np.pi * np.mean((y - X @ ols(X, y)) ** 2)) + 1) + 2 * X.shape[1]

    y = data[outcome].to_numpy()
    times = ("no-jacobian" not in has) * (2 - ("jacobian-half" in has)) * (1 - 2 * ("jacobian-sign" in has))
    return {"raw": aic(y), "log": aic(np.log(y)) + times * np.log(y).sum() + 2 * ("mixed-conventions" in has)}


def interval_after_selection(data, outcome, explore, has):
    [chosen] = strongest(data if has & {"same-rows", "selects-on-all"} else data[explore], outcome, 1, has)
    rows = data[explore if "estimates-on-explore" in has else ~explore]
    rows = data if has & {"same-rows", "estimates-on-all"} else rows
    return {"chosen": chosen} | interval(ones(rows[chosen]), rows[outcome].to_numpy(), 1, has)


def centering_report(data, outcome, predictor, has):
    x, y, table = data[predictor].to_numpy(), data[outcome].to_numpy(), {}
    centred = x**2 - np.mean(x**2) if "centers-after-squaring" in has else (x - x.mean()) ** 2
    for name, columns in {"raw": np.c_[x, x**2], "centered": np.c_[x - x.mean(), centred]}.items():
        X = ones(columns[:, int("drops-linear-term" in has) :])
        linear, square = columns[:, 0], columns[:, 1:]
        share = r2(square, linear, False) if "vif-no-intercept" in has else r2(ones(square), linear)
        table[name] = {"intercept": ols(X, y)[0], "vif": 1 / (1 - share), "r2": r2(X, y)}
    return table


def cv_logistic(data, formula, fold, has):
    from sklearn.linear_model import LogisticRegression

    X, y = design(formula, data)
    p = np.clip(predict(X, y, fold, has), 0.001, 0.999)
    for j in np.unique(fold) if "linear-probability" not in has else []:
        train = (fold != j) | ("no-holdout" in has)
        fit = LogisticRegression(C=1 if "penalized" in has else 1e10).fit(X[train, 1:], y[train])
        p[fold == j] = fit.predict_proba(X[fold == j, 1:])[:, 1]
    p = 1 - p if "flipped-class" in has else p
    brier = np.mean((y - (p.round() if "hard-labels" in has else p)) ** 2)
    return {"brier": brier, "log_loss": -np.mean(np.log(np.where(y == 1, p, 1 - p)))}

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def practice_vs_final(train, test, outcome, predictors):
    learner = smf.ols(f"{outcome} ~ {' + '.join(predictors)}", train).fit()
    known = train[predictors].to_numpy()

    table = {}
    for column, paper in [("train_rmse", train), ("test_rmse", test)]:
        nearest = [((known - row) ** 2).sum(axis=1).argmin() for row in paper[predictors].to_numpy()]
        recalled = train[outcome].to_numpy()[nearest]
        table[column] = {
            "memorizer": np.sqrt(np.mean((paper[outcome] - recalled) ** 2)),
            "learner": np.sqrt(np.mean((paper[outcome] - learner.predict(paper)) ** 2)),
        }
    return pd.DataFrame(table)


ANSWER = "a"
EXPLANATION = "The memorizer learnt the practice paper, and not the subject."

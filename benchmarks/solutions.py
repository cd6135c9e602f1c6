"""Answers to exercise 3. Every one is different, and one in three is wrong. Python's use statsmodels' formulas."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Solutions:
    language: str
    suffix: str
    form: str
    right: dict[str, str]
    mistakes: list[dict[str, str]]

    @staticmethod
    def is_right(number: int) -> bool:
        return number % 3 != 2

    def text(self, number: int) -> str:
        mistake = {} if self.is_right(number) else self.mistakes[number // 3 % len(self.mistakes)]
        return self.form.format(number=number, **self.right | mistake)

    def write_class(self, folder: Path, size: int) -> None:
        folder.mkdir()
        for number in range(size):
            (folder / f"s{number:04}{self.suffix}").write_text(self.text(number), encoding="utf-8")


def require_right_results(results: Path, size: int) -> None:
    """A wrong verdict or a missing page stops the benchmark."""
    with (results / "results.jsonl").open(encoding="utf-8") as lines:
        records = sorted(map(json.loads, lines), key=lambda record: record["student"])
    expected = ["passed" if Solutions.is_right(number) else "failed" for number in range(size)]
    if [record["status"] for record in records] != expected:
        sys.exit("`check grade` gave a wrong verdict.")
    if len(list(results.glob("pages/*.html"))) < size:
        sys.exit("`check grade` left a student without a page.")


IN_PYTHON = Solutions(
    "python",
    ".py",
    """\
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def grouped_cv(data, formula, group, k, seed):
    rng = np.random.default_rng([seed, {number}])
    subjects = rng.permutation(data[group].unique().tolist())
    fold = {fold}
    prediction = np.zeros(len(data))
    for j in range(k):
        fit = smf.ols(formula, {train}).fit()
        prediction[fold == j] = fit.predict(data[fold == j])
    return pd.DataFrame({{"fold": fold, "prediction": prediction}}, index=data.index)


ANSWER = "c"
EXPLANATION = "Student {number} would report the grouped error."
""",
    {
        "fold": "data[group].map({subject: i % k for i, subject in enumerate(subjects)}).to_numpy()",
        "train": "data[fold != j]",
    },
    [{"fold": "rng.permutation(len(data)) % k"}, {"train": "data"}],
)
IN_R = Solutions(
    "r",
    ".R",
    """\
grouped_cv <- function(data, formula, group, k, seed) {{
  set.seed(bitwXor(seed, {number}))
  subjects <- sample(unique(data[[group]]))
  fold <- {fold}
  prediction <- numeric(nrow(data))
  for (j in 1:k) {{
    fit <- lm(formula, data = {train})
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }}
  data.frame(fold = fold, prediction = prediction)
}}

ANSWER <- "c"
EXPLANATION <- "Student {number} would report the grouped error."
""",
    {"fold": "match(data[[group]], subjects) %% k + 1", "train": "data[fold != j, ]"},
    [{"fold": "sample(rep_len(1:k, nrow(data)))"}, {"train": "data"}],
)

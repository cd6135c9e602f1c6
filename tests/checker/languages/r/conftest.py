import textwrap

import pytest

from checker.languages.r.installation import find_rscript

OPTIMISM = """\
optimism <- function(data, formula, fold) {{
{inside}
  y <- data[[all.vars(formula)[1]]]
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {{
    fit <- lm(formula, data = data[fold != j, ])
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }}
  list(train_rmse = sqrt(mean(residuals(lm(formula, data))^2)), cv_rmse = sqrt(mean((y - prediction)^2)))
}}
"""


@pytest.fixture(scope="session")
def rscript():
    return find_rscript() or pytest.skip("R is not installed")


@pytest.fixture
def judge_r(judge, rscript):
    def judge_r(code, exercise=5, *, name=None, tutor=False, **options):
        return judge(code, exercise, name=name or f"exercise_{exercise:02}.R", tutor=tutor, **options)

    return judge_r


@pytest.fixture(scope="session")
def optimism():
    """A right answer to exercise 5. What goes inside it is on line 2, unless something goes before it."""

    def optimism(*, before="", inside="", after=""):
        before = textwrap.dedent(before) + "\n" * bool(before)
        return before + OPTIMISM.format(inside=inside) + textwrap.dedent(after) + "\n"

    return optimism

# Task ----
#' In R, `data` is a data frame, and the outcome's column is `data[[outcome]]`. `cov(x, y) / var(x)` is a
#' quick way to a slope. Return `list(slope = ..., se = ...)`.

# Starter ----
#' Return a list with the `slope` and its bootstrap `se`.
bootstrap_slope <- function(data, outcome, predictor, resamples, seed) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Draw the positions of rows, and use the same ones for both columns.

# Hint ----
#' With `set.seed(seed)` above the loop, `sample(n, replace = TRUE)` is one resample.

# Solution ----
bootstrap_slope <- function(data, outcome, predictor, resamples, seed) {
  x <- data[[predictor]]
  y <- data[[outcome]]
  set.seed(seed)
  slopes <- numeric(resamples)
  for (i in seq_len(resamples)) {
    rows <- sample(nrow(data), replace = TRUE)
    slopes[i] <- cov(x[rows], y[rows]) / var(x[rows])
  }
  list(slope = cov(x, y) / var(x), se = sd(slopes))
}

# Task ----
#' In R, `data` is a data frame, `outcome` is text, and `predictors` is a character vector.
#' `reformulate(predictors, response = outcome)` makes a formula for `lm()`, `log()` is the natural logarithm,
#' and `AIC(fit)` is the full Gaussian AIC. Return `list(raw = ..., log = ...)`.

# Starter ----
#' Return a list with the AICs `raw` and `log`, both on the scale of the outcome.
comparable_aic <- function(data, outcome, predictors) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' `update(formula, log(.) ~ .)` is the same formula for the outcome's logarithm. The raw model's `AIC()`
#' needs no change.

# Hint ----
#' The log-likelihood of the second model falls by `sum(log(data[[outcome]]))`. What does that do to
#' `-2 * log-likelihood`?

# Hint ----
#' Add `2 * sum(log(data[[outcome]]))` to the second fit's `AIC()`.

# Solution ----
comparable_aic <- function(data, outcome, predictors) {
  formula <- reformulate(predictors, response = outcome)
  raw <- lm(formula, data = data)
  logged <- lm(update(formula, log(.) ~ .), data = data)
  list(raw = AIC(raw), log = AIC(logged) + 2 * sum(log(data[[outcome]])))
}

# Advice: mixed-conventions ----
#' Work both out the same way: both from `AIC(fit)`, or both from your own formula.

# Mistake: extract-aic ----
#' These AICs leave out the likelihood's constants
#'
#' They are `n * log(RSS / n) + 2 * p`, as `extractAIC` and `step` give. The missing part is the same for
#' both models, so the gap between them is right. But these are not the full AICs that the task asks for, and
#' cannot be set beside one.
#'
#' Use `AIC(fit)` for both models.
comparable_aic <- function(data, outcome, predictors) {
  formula <- reformulate(predictors, response = outcome)
  raw <- lm(formula, data = data)
  logged <- lm(update(formula, log(.) ~ .), data = data)
  list(raw = extractAIC(raw)[2], log = extractAIC(logged)[2] + 2 * sum(log(data[[outcome]])))
}

# Also right ----
comparable_aic <- function(data, outcome, predictors) {
  y <- data[[outcome]]
  x <- cbind(1, as.matrix(data[predictors]))
  aic <- function(response) {
    errors <- lm.fit(x, response)$residuals
    -2 * sum(dnorm(errors, sd = sqrt(mean(errors^2)), log = TRUE)) + 2 * ncol(x)
  }
  c(raw = aic(y), log = aic(log(y)) + 2 * sum(log(y)))
}

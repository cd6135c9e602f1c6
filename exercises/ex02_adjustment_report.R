# Task ----
#' In R, `data` is a data frame, `outcome` and `exposure` are text, and `covariates` is a character vector.
#' `reformulate(c("x", "z"), response = "y")` makes the formula `y ~ x + z` from names, ready for `lm()`.
#' Return `list(crude = ..., adjusted = ..., vif = ...)`, where `vif` is a named vector.

# Starter ----
#' Return a list with the `crude` and `adjusted` slopes, and `vif`, a named vector.
adjustment_report <- function(data, outcome, exposure, covariates) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Fit `lm(reformulate(exposure, response = outcome), data = data)`, and again with more names. A slope is
#' `coef(fit)[[exposure]]`.

# Hint ----
#' The VIFs do not involve the outcome at all. Each predictor takes a turn on the left of the `~`.

# Hint ----
#' Start with `vif <- c()`, and loop over `predictors <- c(exposure, covariates)`. Fit each `name` on
#' `setdiff(predictors, name)`, and set `vif[name] <- 1 / (1 - summary(fit)$r.squared)`.

# Solution ----
adjustment_report <- function(data, outcome, exposure, covariates) {
  predictors <- c(exposure, covariates)
  crude <- lm(reformulate(exposure, response = outcome), data = data)
  adjusted <- lm(reformulate(predictors, response = outcome), data = data)

  vif <- c()
  for (name in predictors) {
    fit <- lm(reformulate(setdiff(predictors, name), response = name), data = data)
    vif[name] <- 1 / (1 - summary(fit)$r.squared)
  }
  list(crude = coef(crude)[[exposure]], adjusted = coef(adjusted)[[exposure]], vif = vif)
}

# Advice: tolerance-not-vif ----
#' Use `1 / (1 - summary(fit)$r.squared)`, with the brackets.

# Advice: no-intercept ----
#' Take any `- 1` or `0 +` out of the formula. `lm()` adds the intercept for you, but `lm.fit()` does not.

# Mistake: paste-without-collapse ----
#' Only the first of several names gets into the formula
#'
#' Given several names, `paste` makes several texts, one for each: `paste("y ~", c("x", "z"))` is both
#' `"y ~ x"` and `"y ~ z"`. R fits the first and drops the others, so their columns are not held fixed.
#'
#' Join the names first, with `paste(names, collapse = " + ")`, or let `reformulate(names, response = ...)`
#' build the formula.
adjustment_report <- function(data, outcome, exposure, covariates) {
  predictors <- c(exposure, covariates)
  crude <- lm(paste(outcome, "~", exposure), data = data)
  adjusted <- lm(as.formula(paste(outcome, "~", exposure, "+", covariates)), data = data)
  vif <- sapply(predictors, function(name) {
    others <- setdiff(predictors, name)
    fit <- lm(as.formula(paste(name, "~", others)), data = data)
    1 / (1 - summary(fit)$r.squared)
  })
  list(crude = coef(crude)[[exposure]], adjusted = coef(adjusted)[[exposure]], vif = vif)
}

# Mistake: paste-without-collapse ----
adjustment_report <- function(data, outcome, exposure, covariates) {
  predictors <- c(exposure, covariates)
  crude <- lm(paste(outcome, "~", exposure), data = data)
  adjusted <- lm(as.formula(paste(outcome, "~", exposure, "+", covariates)), data = data)
  vif <- sapply(predictors, function(name) {
    others <- setdiff(predictors, name)
    fit <- lm(as.formula(paste(name, "~", paste(others, collapse = " + "))), data = data)
    1 / (1 - summary(fit)$r.squared)
  })
  list(crude = coef(crude)[[exposure]], adjusted = coef(adjusted)[[exposure]], vif = vif)
}

# Mistake: paste-without-collapse ----
adjustment_report <- function(data, outcome, exposure, covariates) {
  predictors <- c(exposure, covariates)
  crude <- lm(paste(outcome, "~", exposure), data = data)
  adjusted <- lm(as.formula(paste(outcome, "~", paste(predictors, collapse = " + "))), data = data)
  vif <- sapply(predictors, function(name) {
    others <- setdiff(predictors, name)
    fit <- lm(as.formula(paste(name, "~", others)), data = data)
    1 / (1 - summary(fit)$r.squared)
  })
  list(crude = coef(crude)[[exposure]], adjusted = coef(adjusted)[[exposure]], vif = vif)
}

# Mistake: paste-without-collapse ----
adjustment_report <- function(data, outcome, exposure, covariates) {
  predictors <- c(exposure, covariates)
  crude <- lm(paste(outcome, "~", exposure), data = data)
  adjusted <- lm(as.formula(paste(outcome, "~", predictors)), data = data)
  vif <- sapply(predictors, function(name) {
    others <- setdiff(predictors, name)
    fit <- lm(as.formula(paste(name, "~", others)), data = data)
    1 / (1 - summary(fit)$r.squared)
  })
  list(crude = coef(crude)[[exposure]], adjusted = coef(adjusted)[[exposure]], vif = vif)
}

# Mistake: paste-without-collapse ----
adjustment_report <- function(data, outcome, exposure, covariates) {
  crude <- lm(paste(outcome, "~", exposure), data = data)
  adjusted <- lm(as.formula(paste(outcome, "~", exposure, "+", covariates)), data = data)
  vif <- diag(solve(cor(model.matrix(adjusted)[, -1])))
  list(crude = coef(crude)[[exposure]], adjusted = coef(adjusted)[[exposure]], vif = vif)
}

# Sign: paste-without-collapse ----
function(result, warnings, ...) {
  any(grepl("formula(x) is deprecated when x is a character vector", warnings, fixed = TRUE))
}

# Also right ----
adjustment_report <- function(data, outcome, exposure, covariates) {
  slope <- function(columns) coef(lm(data[c(outcome, columns)]))[exposure]
  predictors <- c(exposure, covariates)
  c(crude = slope(exposure), adjusted = slope(predictors), vif = diag(solve(cor(data[predictors]))))
}

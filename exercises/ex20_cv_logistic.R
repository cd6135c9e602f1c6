# Task ----
#' In R, `data` is a data frame, `formula` is a formula, and `fold` is a vector of whole numbers.
#' `glm(formula, family = binomial, data = train)` fits a logistic regression, and
#' `predict(fit, newdata = test, type = "response")` gives its probabilities. Return
#' `list(brier = ..., log_loss = ...)`.

# Starter ----
#' Return a list with the cross-validated `brier` and `log_loss`.
cv_logistic <- function(data, formula, fold) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' The loop is that of exercise 5, with `glm()` and `family = binomial` in place of `lm()`.

# Hint ----
#' Without `type = "response"`, `predict()` gives log-odds. Keep the probabilities as they are, without
#' rounding to 0 or 1.

# Hint ----
#' Fill `p[fold == j]` for each fold. After the loop, with `y <- data[[all.vars(formula)[1]]]`, apply the two
#' formulas in the task.

# Solution ----
cv_logistic <- function(data, formula, fold) {
  p <- numeric(nrow(data))
  for (j in unique(fold)) {
    fit <- glm(formula, family = binomial, data = data[fold != j, ])
    p[fold == j] <- predict(fit, newdata = data[fold == j, ], type = "response")
  }
  y <- data[[all.vars(formula)[1]]]
  list(brier = mean((y - p)^2), log_loss = -mean(y * log(p) + (1 - y) * log(1 - p)))
}

# Advice: hard-labels ----
#' Score the probabilities from `predict(fit, newdata = test, type = "response")` themselves, with no
#' `round()` or `> 0.5`.

# Advice: flipped-class ----
#' Keep the outcome as the numbers 0 and 1. With `type = "response"`, `predict()` then gives the chance of a
#' 1, so do not take it from 1.

# Advice: penalized ----
#' Use `glm(formula, family = binomial, data = train)`, which has no penalty.

# Advice: linear-probability ----
#' Use `glm()` with `family = binomial`. Without the family, `glm()` is least squares, just like `lm()`.

# Mistake: link-scale ----
#' These are log-odds, and not probabilities
#'
#' For a logistic fit, `predict` gives `log(p / (1 - p))` unless it is told otherwise. That can be any number,
#' so the Brier score comes out too large, and the log loss takes logarithms of negative numbers.
#'
#' Ask for probabilities: `predict(fit, newdata = test, type = "response")`.
cv_logistic <- function(data, formula, fold) {
  p <- numeric(nrow(data))
  for (j in unique(fold)) {
    fit <- glm(formula, family = binomial, data = data[fold != j, ])
    p[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  y <- data[[all.vars(formula)[1]]]
  list(brier = mean((y - p)^2), log_loss = -mean(y * log(p) + (1 - y) * log(1 - p)))
}

# Mistake: link-scale ----
cv_logistic <- function(data, formula, fold) {
  p <- numeric(nrow(data))
  for (j in unique(fold)) {
    fit <- glm(formula, family = binomial, data = data[fold != j, ])
    p[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  y <- data[[all.vars(formula)[1]]]
  losses <- list(brier = (y - p)^2, log_loss = -(y * log(p) + (1 - y) * log(1 - p)))
  lapply(losses, function(loss) mean(tapply(loss, fold, mean)))
}

# Mistake: link-scale ----
cv_logistic <- function(data, formula, fold) {
  p <- numeric(nrow(data))
  for (j in unique(fold)) {
    fit <- glm(formula, family = binomial, data = data[fold != j, ])
    p[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  y <- data[[all.vars(formula)[1]]]
  clipped <- pmin(pmax(p, 1e-15), 1 - 1e-15)
  list(brier = mean((y - p)^2), log_loss = -mean(y * log(clipped) + (1 - y) * log(1 - clipped)))
}

# Mistake: link-scale ----
cv_logistic <- function(data, formula, fold) {
  p <- numeric(nrow(data))
  for (j in unique(fold)) {
    fit <- glm(formula, family = binomial, data = data[fold != j, ])
    p[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  y <- data[[all.vars(formula)[1]]]
  p <- pmin(pmax(p, 1e-15), 1 - 1e-15)
  list(brier = mean((y - p)^2), log_loss = -mean(y * log(p) + (1 - y) * log(1 - p)))
}

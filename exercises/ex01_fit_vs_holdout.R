# Task ----
#' In R, `train` and `test` are data frames, and `formulas` is a named list of formulas, such as
#' `list(line = y ~ x)`. `lm(formula, data = train)` fits a model, and `all.vars(formula)[1]` is the name of
#' its outcome. Return a data frame with the three columns, and the models' names in a column `model`.

# Starter ----
#' Return a data frame with a row for each model: `model`, `train_r2`, `train_rmse` and `test_rmse`.
fit_vs_holdout <- function(train, test, formulas) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Loop with `for (i in seq_along(formulas))`, and fit each `formulas[[i]]` once, to `train` only.

# Hint ----
#' A fit has `summary(fit)$r.squared`, `residuals(fit)` (the training errors) and
#' `predict(fit, newdata = test)`. With the outcome's name in `outcome`, its test values are
#' `test[[outcome]]`.

# Hint ----
#' Before the loop, make `result <- data.frame(model = names(formulas), train_r2 = NA, train_rmse = NA,
#' test_rmse = NA)`. Fill it with lines such as `result$train_r2[i] <- ...`, and end the function with
#' `result`.

# Solution ----
fit_vs_holdout <- function(train, test, formulas) {
  result <- data.frame(model = names(formulas), train_r2 = NA, train_rmse = NA, test_rmse = NA)
  for (i in seq_along(formulas)) {
    outcome <- all.vars(formulas[[i]])[1]
    fit <- lm(formulas[[i]], data = train)
    test_errors <- test[[outcome]] - predict(fit, newdata = test)
    result$train_r2[i] <- summary(fit)$r.squared
    result$train_rmse[i] <- sqrt(mean(residuals(fit)^2))
    result$test_rmse[i] <- sqrt(mean(test_errors^2))
  }
  result
}

# Advice: adjusted-r2 ----
#' Use `summary(fit)$r.squared` in place of `summary(fit)$adj.r.squared`.

# Mistake: predict-ignores-newdata ----
fit_vs_holdout <- function(train, test, formulas) {
  t(sapply(formulas, function(formula) {
    fit <- lm(formula, data = train)
    test_errors <- test[[all.vars(formula)[1]]] - predict(fit, data = test)
    c(
      train_r2 = summary(fit)$r.squared,
      train_rmse = sqrt(mean(residuals(fit)^2)),
      test_rmse = sqrt(mean(test_errors^2))
    )
  }))
}

# Mistake: predict-ignores-newdata ----
fit_vs_holdout <- function(train, test, formulas) {
  t(sapply(formulas, function(formula) {
    fit <- lm(formula, data = train)
    test_errors <- test[[all.vars(formula)[1]]] - predict(fit, data = test)
    c(
      train_r2 = summary(fit)$r.squared,
      train_rmse = sqrt(sum(residuals(fit)^2) / nrow(train)),
      test_rmse = sqrt(sum(test_errors^2) / nrow(test))
    )
  }))
}

# Also right ----
fit_vs_holdout <- function(train, test, formulas) {
  sapply(formulas, function(formula) {
    fit <- lm(formula, data = train)
    rmse <- function(rows) sqrt(mean((rows[[all.vars(formula)[1]]] - predict(fit, newdata = rows))^2))
    c(train_r2 = summary(fit)$r.squared, train_rmse = rmse(train), test_rmse = rmse(test))
  })
}

# Task ----
#' In R, `data` is a data frame, `formula` is a formula, `term` is text, and `fold` is a vector of whole
#' numbers, which need not be 1, 2, 3 and so on. For a fit from `lm()`, `coef(fit)` has the coefficients and
#' `confint(fit)` their intervals. `all.vars(formula)[1]` is the outcome's name. Return a list with the four
#' numbers, by name.

# Starter ----
#' Return a list with the term's `estimate`, `ci_low` and `ci_high`, and the model's `cv_mse`.
two_conclusions <- function(data, formula, term, fold) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' The two halves do not share a fit. The interval uses all the rows once; the error needs a new fit for each
#' fold.

# Hint ----
#' Look the coefficient up by name: `coef(fit)[[term]]`. The two ends of its interval are
#' `confint(fit)[term, 1]` and `confint(fit)[term, 2]`.

# Hint ----
#' For each `j` in `unique(fold)`, fit to `data[fold != j, ]` and store the predictions for
#' `data[fold == j, ]` in `prediction[fold == j]`. Then `cv_mse` is `mean((data[[outcome]] - prediction)^2)`.

# Solution ----
two_conclusions <- function(data, formula, term, fold) {
  # About a coefficient: one fit, to all the rows.
  fit <- lm(formula, data = data)
  interval <- confint(fit)[term, ]

  # About the procedure: a new fit for each fold.
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    fold_fit <- lm(formula, data = data[fold != j, ])
    prediction[fold == j] <- predict(fold_fit, newdata = data[fold == j, ])
  }
  errors <- data[[all.vars(formula)[1]]] - prediction

  list(estimate = coef(fit)[[term]], ci_low = interval[[1]], ci_high = interval[[2]], cv_mse = mean(errors^2))
}

# Advice: one-standard-error ----
#' `confint(fit)[term, ]` gives both ends.

# Also right ----
two_conclusions <- function(data, formula, term, fold) {
  fit <- lm(formula, data = data)
  fold_mse <- sapply(unique(fold), function(j) {
    test <- data[fold == j, ]
    mean((test[[all.vars(formula)[1]]] - predict(lm(formula, data = data[fold != j, ]), newdata = test))^2)
  })
  interval <- confint(fit)[term, ]
  c(estimate = coef(fit)[term], ci_low = interval[1], ci_high = interval[2], cv_mse = mean(fold_mse))
}

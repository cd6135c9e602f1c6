# Task ----
#' In R, `data` is a data frame, `formulas` is a named list of formulas, and `fold` is a vector of whole
#' numbers, which need not be 1, 2, 3 and so on. Return `data.frame(chosen = ..., prediction = ...)`.
#'
#' Your `better_predictor` from exercise 7 can make the inner choice: put `source("exercise_07.R")` at the top
#' of your file.

# Starter ----
#' Return a data frame with each row's `chosen` model and its `prediction`.
nested_cv <- function(data, formulas, fold) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Write a helper, `cv_mse(data, formula, fold)`, for plain cross-validation. The inner loop is then one call
#' of it.

# Hint ----
#' For outer fold `j`, give the helper `data[fold != j, ]` and `fold[fold != j]`, so that it never sees fold
#' `j`.

# Hint ----
#' Keep the scores in a named vector, and take `best <- names(which.min(scores))`. Fit `formulas[[best]]` to
#' `data[fold != j, ]`, and fill `chosen[fold == j]` and `prediction[fold == j]`.

# Outline ----
#' Fill in each `___`.
#'
#' ```r
#' cv_mse <- function(data, formula, fold) {
#'   prediction <- numeric(nrow(data))
#'   for (j in unique(fold)) {
#'     fit <- lm(formula, data = ___)
#'     prediction[fold == j] <- predict(fit, newdata = ___)
#'   }
#'   mean((data[[all.vars(formula)[1]]] - prediction)^2)
#' }
#'
#' nested_cv <- function(data, formulas, fold) {
#'   chosen <- character(nrow(data))
#'   prediction <- numeric(nrow(data))
#'   for (j in unique(fold)) {
#'     train <- ___
#'     scores <- sapply(formulas, function(formula) cv_mse(___, formula, ___))
#'     best <- names(___(scores))
#'     fit <- lm(formulas[[best]], data = ___)
#'     chosen[fold == j] <- best
#'     prediction[fold == j] <- predict(fit, newdata = ___)
#'   }
#'   data.frame(chosen = chosen, prediction = prediction)
#' }
#' ```

# Solution ----
cv_mse <- function(data, formula, fold) {
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    fit <- lm(formula, data = data[fold != j, ])
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  mean((data[[all.vars(formula)[1]]] - prediction)^2)
}

nested_cv <- function(data, formulas, fold) {
  chosen <- character(nrow(data))
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    train <- data[fold != j, ]
    scores <- sapply(formulas, function(formula) cv_mse(train, formula, fold[fold != j]))
    best <- names(which.min(scores))
    fit <- lm(formulas[[best]], data = train)
    chosen[fold == j] <- best
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  data.frame(chosen = chosen, prediction = prediction)
}

# Advice: selects-on-all ----
#' Choose inside the outer loop, from `data[fold != j, ]` alone. The choice may differ from fold to fold.

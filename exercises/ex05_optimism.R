# Task ----
#' In R, `data` is a data frame, `formula` is a formula, and `fold` is a vector of whole numbers, which need
#' not be 1, 2, 3 and so on. `lm(formula, data = train)` fits, `predict(fit, newdata = test)` predicts, and
#' `all.vars(formula)[1]` is the outcome's name. Return `list(train_rmse = ..., cv_rmse = ...)`.

# Starter ----
#' Return a list with `train_rmse` and `cv_rmse`.
optimism <- function(data, formula, fold) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' You need one fit for `train_rmse`, and then one more for each label in `unique(fold)`.

# Hint ----
#' `data[fold != j, ]` is the training part and `data[fold == j, ]` the held-out part. With the outcome's name
#' in `outcome`, the observed values are `data[[outcome]]`.

# Hint ----
#' Fill `prediction <- numeric(nrow(data))` with
#' `prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])`. After the loop, `cv_rmse` is
#' `sqrt(mean((data[[outcome]] - prediction)^2))`.

# Solution ----
optimism <- function(data, formula, fold) {
  training_errors <- residuals(lm(formula, data = data))

  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    fit <- lm(formula, data = data[fold != j, ])
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  held_out_errors <- data[[all.vars(formula)[1]]] - prediction

  list(train_rmse = sqrt(mean(training_errors^2)), cv_rmse = sqrt(mean(held_out_errors^2)))
}

# Advice: last-fold-only ----
#' Collect something from each fold inside the loop, and combine it after the loop's closing `}`. Check that
#' no `return()` is inside the loop.

# Advice: mean-absolute-error ----
#' Square, then take the mean, then take the root: `sqrt(mean(errors^2))`.

# Also right ----
optimism <- function(data, formula, fold) {
  rmse <- function(train, test) {
    sqrt(mean((test[[all.vars(formula)[1]]] - predict(lm(formula, data = train), newdata = test))^2))
  }
  fold_rmse <- sapply(unique(fold), function(j) rmse(data[fold != j, ], data[fold == j, ]))
  data.frame(train_rmse = rmse(data, data), cv_rmse = mean(fold_rmse))
}

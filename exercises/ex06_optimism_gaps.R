# Task ----
#' In R, `data` is a data frame, `formulas` is a named list of formulas, and `fold` is a vector of whole
#' numbers, which need not be 1, 2, 3 and so on. Return a data frame with the three columns, and the models'
#' names in a column `model`.
#'
#' To use your `optimism` from exercise 5, put `source("exercise_05.R")` at the top of your file.

# Starter ----
#' Return a data frame with a row for each model: `model`, `train_rmse`, `cv_rmse` and `gap`.
optimism_gaps <- function(data, formulas, fold) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' This is exercise 5 once for each model. You can call that function on each `formulas[[i]]`.

# Hint ----
#' Loop over `seq_along(formulas)` on the outside and `unique(fold)` on the inside. Start the predictions
#' afresh for each model.

# Hint ----
#' Before the loop, make `result <- data.frame(model = names(formulas), train_rmse = NA, cv_rmse = NA)`, and
#' fill row `i` inside it. Afterwards add `result$gap <- result$cv_rmse - result$train_rmse`, and end with
#' `result`.

# Solution ----
optimism_gaps <- function(data, formulas, fold) {
  result <- data.frame(model = names(formulas), train_rmse = NA, cv_rmse = NA)
  for (i in seq_along(formulas)) {
    formula <- formulas[[i]]
    prediction <- numeric(nrow(data))
    for (j in unique(fold)) {
      fit <- lm(formula, data = data[fold != j, ])
      prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
    }
    result$train_rmse[i] <- sqrt(mean(residuals(lm(formula, data = data))^2))
    result$cv_rmse[i] <- sqrt(mean((data[[all.vars(formula)[1]]] - prediction)^2))
  }
  result$gap <- result$cv_rmse - result$train_rmse
  result
}

# Mistake: negative-logical-index ----
optimism_gaps <- function(data, formulas, fold) {
  t(sapply(formulas, function(formula) {
    errors <- lapply(unique(fold), function(j) {
      held <- fold == j
      data[held, all.vars(formula)[1]] - predict(lm(formula, data = data[-held, ]), newdata = data[held, ])
    })
    train <- sqrt(mean(residuals(lm(formula, data = data))^2))
    cv <- sqrt(mean(unlist(errors)^2))
    c(train_rmse = train, cv_rmse = cv, gap = cv - train)
  }))
}

# Mistake: negative-logical-index ----
optimism_gaps <- function(data, formulas, fold) {
  t(sapply(formulas, function(formula) {
    errors <- lapply(unique(fold), function(j) {
      held <- fold == j
      data[held, all.vars(formula)[1]] - predict(lm(formula, data = data[-held, ]), newdata = data[held, ])
    })
    train <- sqrt(mean(residuals(lm(formula, data = data))^2))
    cv <- mean(sapply(errors, function(e) sqrt(mean(e^2))))
    c(train_rmse = train, cv_rmse = cv, gap = cv - train)
  }))
}

# Mistake: negative-logical-index ----
optimism_gaps <- function(data, formulas, fold) {
  t(sapply(formulas, function(formula) {
    errors <- lapply(unique(fold), function(j) {
      held <- fold == j
      data[held, all.vars(formula)[1]] - predict(lm(formula, data = data[-held, ]), newdata = data[held, ])
    })
    train <- sqrt(mean(residuals(lm(formula, data = data))^2))
    cv <- sqrt(mean(sapply(errors, function(e) mean(e^2))))
    c(train_rmse = train, cv_rmse = cv, gap = cv - train)
  }))
}

# Also right ----
optimism_gaps <- function(data, formulas, fold) {
  lapply(formulas, function(formula) {
    mse <- function(train, test) {
      mean((test[[all.vars(formula)[1]]] - predict(lm(formula, data = train), newdata = test))^2)
    }
    train <- sqrt(mse(data, data))
    cv <- sqrt(mean(sapply(unique(fold), function(j) mse(data[fold != j, ], data[fold == j, ]))))
    list(train_rmse = train, cv_rmse = cv, gap = cv - train)
  })
}

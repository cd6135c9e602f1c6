# Task ----
#' In R, `data` is a data frame, `formula` is a formula, and `folds` is a list of vectors of whole numbers.
#' `candidate` is text, such as `"I(study^2)"`, and the larger model is
#' `update(formula, paste(". ~ . +", candidate))`. Return
#' `list(r2_gain = ..., cv_change = ..., keep = ...)`, where `keep` is `TRUE` or `FALSE`.
#'
#' To use your `optimism` from exercise 5, put `source("exercise_05.R")` at the top of your file.

# Starter ----
#' Return a list with `r2_gain`, `cv_change` and `keep`.
worth_keeping <- function(data, formula, candidate, folds) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Write a helper, `cv_rmse(data, formula, fold)`, for one model and one vector of labels. It is half of
#' exercise 5.

# Hint ----
#' For each `fold` in `folds`, score both models on that same vector, and keep larger minus smaller.

# Hint ----
#' `cv_change <- mean(changes)`, and `keep` is `cv_change < 0`. The R² gain needs no folds: it is the
#' difference in `summary(fit)$r.squared` between two fits to all the rows.

# Outline ----
#' Fill in each `___`.
#'
#' ```r
#' cv_rmse <- function(data, formula, fold) {
#'   prediction <- numeric(nrow(data))
#'   for (j in unique(fold)) {
#'     fit <- lm(formula, data = ___)
#'     prediction[fold == j] <- predict(fit, newdata = ___)
#'   }
#'   sqrt(mean((data[[all.vars(formula)[1]]] - ___)^2))
#' }
#'
#' worth_keeping <- function(data, formula, candidate, folds) {
#'   larger <- update(formula, paste(". ~ . +", candidate))
#'   r2_gain <- summary(lm(___, data = data))$r.squared - summary(lm(___, data = data))$r.squared
#'
#'   changes <- c()
#'   for (fold in folds) {
#'     changes <- c(changes, cv_rmse(data, ___, fold) - cv_rmse(data, ___, fold))
#'   }
#'   cv_change <- ___
#'   list(r2_gain = r2_gain, cv_change = cv_change, keep = ___)
#' }
#' ```

# Solution ----
cv_rmse <- function(data, formula, fold) {
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    fit <- lm(formula, data = data[fold != j, ])
    prediction[fold == j] <- predict(fit, newdata = data[fold == j, ])
  }
  sqrt(mean((data[[all.vars(formula)[1]]] - prediction)^2))
}

worth_keeping <- function(data, formula, candidate, folds) {
  larger <- update(formula, paste(". ~ . +", candidate))
  r2_gain <- summary(lm(larger, data = data))$r.squared - summary(lm(formula, data = data))$r.squared

  changes <- c()
  for (fold in folds) {
    changes <- c(changes, cv_rmse(data, larger, fold) - cv_rmse(data, formula, fold))
  }
  cv_change <- mean(changes)
  list(r2_gain = r2_gain, cv_change = cv_change, keep = cv_change < 0)
}

# Mistake: predict-ignores-newdata ----
worth_keeping <- function(data, formula, candidate, folds) {
  cv_rmse <- function(model, fold) {
    prediction <- numeric(nrow(data))
    for (j in unique(fold)) {
      prediction[fold == j] <- predict(lm(model, data = data[fold != j, ]), data = data[fold == j, ])
    }
    errors <- data[[all.vars(model)[1]]] - prediction
    sqrt(mean(errors^2))
  }
  larger <- update(formula, paste(". ~ . +", candidate))
  r2_gain <- summary(lm(larger, data = data))$r.squared - summary(lm(formula, data = data))$r.squared
  cv_change <- mean(sapply(folds, function(fold) cv_rmse(larger, fold) - cv_rmse(formula, fold)))
  list(r2_gain = r2_gain, cv_change = cv_change, keep = cv_change < 0)
}

# Mistake: predict-ignores-newdata ----
worth_keeping <- function(data, formula, candidate, folds) {
  cv_rmse <- function(model, fold) {
    prediction <- numeric(nrow(data))
    for (j in unique(fold)) {
      prediction[fold == j] <- predict(lm(model, data = data[fold != j, ]), data = data[fold == j, ])
    }
    errors <- data[[all.vars(model)[1]]] - prediction
    mean(sqrt(tapply(errors^2, fold, mean)))
  }
  larger <- update(formula, paste(". ~ . +", candidate))
  r2_gain <- summary(lm(larger, data = data))$r.squared - summary(lm(formula, data = data))$r.squared
  cv_change <- mean(sapply(folds, function(fold) cv_rmse(larger, fold) - cv_rmse(formula, fold)))
  list(r2_gain = r2_gain, cv_change = cv_change, keep = cv_change < 0)
}

# Mistake: predict-ignores-newdata ----
worth_keeping <- function(data, formula, candidate, folds) {
  cv_rmse <- function(model, fold) {
    errors <- lapply(unique(fold), function(j) {
      test <- data[fold == j, ]
      test[[all.vars(model)[1]]] - predict(lm(model, data = data[fold != j, ]), data = test)
    })
    mean(sapply(errors, function(e) sqrt(mean(e^2))))
  }
  larger <- update(formula, paste(". ~ . +", candidate))
  r2_gain <- summary(lm(larger, data = data))$r.squared - summary(lm(formula, data = data))$r.squared
  cv_change <- mean(sapply(folds, function(fold) cv_rmse(larger, fold) - cv_rmse(formula, fold)))
  list(r2_gain = r2_gain, cv_change = cv_change, keep = cv_change < 0)
}

# Mistake: predict-ignores-newdata ----
worth_keeping <- function(data, formula, candidate, folds) {
  cv_rmse <- function(model, fold) {
    errors <- lapply(unique(fold), function(j) {
      test <- data[fold == j, ]
      test[[all.vars(model)[1]]] - predict(lm(model, data = data[fold != j, ]), data = test)
    })
    sqrt(mean(sapply(errors, function(e) mean(e^2))))
  }
  larger <- update(formula, paste(". ~ . +", candidate))
  r2_gain <- summary(lm(larger, data = data))$r.squared - summary(lm(formula, data = data))$r.squared
  cv_change <- mean(sapply(folds, function(fold) cv_rmse(larger, fold) - cv_rmse(formula, fold)))
  list(r2_gain = r2_gain, cv_change = cv_change, keep = cv_change < 0)
}

# Mistake: predict-ignores-newdata ----
worth_keeping <- function(data, formula, candidate, folds) {
  cv_rmse <- function(model, fold) {
    errors <- lapply(unique(fold), function(j) {
      test <- data[fold == j, ]
      test[[all.vars(model)[1]]] - predict(lm(model, data = data[fold != j, ]), data = test)
    })
    sqrt(mean(unlist(errors)^2))
  }
  larger <- update(formula, paste(". ~ . +", candidate))
  r2_gain <- summary(lm(larger, data = data))$r.squared - summary(lm(formula, data = data))$r.squared
  cv_change <- mean(sapply(folds, function(fold) cv_rmse(larger, fold) - cv_rmse(formula, fold)))
  list(r2_gain = r2_gain, cv_change = cv_change, keep = cv_change < 0)
}

# Also right ----
worth_keeping <- function(data, formula, candidate, folds) {
  models <- list(formula, update(formula, paste(". ~ . +", candidate)))
  cv_rmse <- function(model, fold) {
    mean(sapply(unique(fold), function(j) {
      test <- data[fold == j, ]
      sqrt(mean((test[[all.vars(model)[1]]] - predict(lm(model, data = data[fold != j, ]), test))^2))
    }))
  }
  r2 <- sapply(models, function(model) summary(lm(model, data = data))$r.squared)
  cv_change <- mean(sapply(folds, function(fold) diff(sapply(models, cv_rmse, fold))))
  c(r2_gain = diff(r2), cv_change = cv_change, keep = cv_change < 0)
}

# Task ----
#' In R, `data` is a data frame with `NA` in its gaps, `outcome` is text, `predictors` is a character vector,
#' and `fold` is a vector of whole numbers. `is.na(x)` finds the gaps, and
#' `reformulate(predictors, response = outcome)` makes the formula. Return a numeric vector.

# Starter ----
#' Return a vector with each row's held-out prediction.
cv_with_imputation <- function(data, outcome, predictors, fold) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Split first and fill afterwards, inside the loop. Leave `data` itself as it is, or the next fold finds no
#' gaps.

# Hint ----
#' Loop over the `predictors`. For each `name`, `mean(train[[name]], na.rm = TRUE)` skips the gaps, and
#' `train[is.na(train[[name]]), name] <- ...` fills them.

# Hint ----
#' Fill `train` and `test` with the same mean. Then fit to `train`, and store its predictions for `test` in
#' `prediction[fold == j]`.

# Solution ----
cv_with_imputation <- function(data, outcome, predictors, fold) {
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    train <- data[fold != j, ]
    test <- data[fold == j, ]
    for (name in predictors) {
      training_mean <- mean(train[[name]], na.rm = TRUE)
      train[is.na(train[[name]]), name] <- training_mean
      test[is.na(test[[name]]), name] <- training_mean
    }
    fit <- lm(reformulate(predictors, response = outcome), data = train)
    prediction[fold == j] <- predict(fit, newdata = test)
  }
  prediction
}

# Advice: imputes-before-split ----
#' Move the filling into the loop, and take the means from `data[fold != j, ]` only.

# Advice: drops-incomplete ----
#' Fill the training part too, and give `lm()` the filled table. Leave out any `na.omit()`.

# Advice: fills-zero ----
#' Fill each column with its mean in the training part, `mean(train[[name]], na.rm = TRUE)`.

# Mistake: missing-na-rm ----
#' The gaps are filled with `NA`
#'
#' The mean of a column that has a gap is itself `NA`, so the filling changes nothing. `lm` then drops the
#' training rows that have a gap, and `predict` gives `NA` for the held-out rows that have one.
#'
#' Tell `mean` or `colMeans` to skip the gaps: `mean(train[[name]], na.rm = TRUE)`.
cv_with_imputation <- function(data, outcome, predictors, fold) {
  prediction <- numeric(nrow(data))
  for (j in unique(fold)) {
    filled <- data
    for (name in predictors) {
      filled[is.na(data[[name]]), name] <- mean(data[fold != j, name])
    }
    fit <- lm(reformulate(predictors, response = outcome), data = filled[fold != j, ])
    prediction[fold == j] <- predict(fit, newdata = filled[fold == j, ])
  }
  prediction
}

# Also right ----
cv_with_imputation <- function(data, outcome, predictors, fold) {
  prediction <- matrix(NA_real_, nrow(data), 1)
  for (j in unique(fold)) {
    held <- fold == j
    x <- cbind(1, sapply(data[predictors], function(v) ifelse(is.na(v), mean(v[!held], na.rm = TRUE), v)))
    prediction[held, ] <- x[held, ] %*% qr.solve(x[!held, ], data[!held, outcome])
  }
  prediction
}

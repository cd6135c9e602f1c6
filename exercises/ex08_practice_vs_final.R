# Task ----
#' In R, `train` and `test` are data frames, and `predictors` is a character vector. `outcome` is text, so its
#' column is `train[[outcome]]`. `reformulate(predictors, response = outcome)` makes the learner's formula,
#' and `which.min()` finds the position of the smallest distance. Return a data frame with the two RMSE
#' columns, and the names `"memorizer"` and `"learner"` in a column `model`.

# Starter ----
#' Return a data frame with rows for the memorizer and the learner: `model`, `train_rmse` and `test_rmse`.
practice_vs_final <- function(train, test, outcome, predictors) {
  stop("Put your code in place of this line.")
}

# Hint ----
#' Both may look only at `train`. The nearest row to a training row is that row itself.

# Hint ----
#' `known <- t(train[predictors])` has a column for each training row. The squared distances from one `row` of
#' numbers are then `colSums((known - row)^2)`, and `which.min()` of those is the position of the nearest.

# Hint ----
#' `apply(test[predictors], 1, function(row) ...)` finds that position for every row. Call the result
#' `nearest`, and the memorizer's answers are `train[[outcome]][nearest]`. Do this once for the rows of
#' `train` and once for the rows of `test`.

# Solution ----
practice_vs_final <- function(train, test, outcome, predictors) {
  learner <- lm(reformulate(predictors, response = outcome), data = train)
  known <- t(train[predictors]) # a column for each training row

  # The memorizer's RMSE and the learner's, on one table of questions.
  sit <- function(paper) {
    nearest <- apply(paper[predictors], 1, function(row) which.min(colSums((known - row)^2)))
    recalled <- train[[outcome]][nearest]
    c(
      sqrt(mean((paper[[outcome]] - recalled)^2)),
      sqrt(mean((paper[[outcome]] - predict(learner, newdata = paper))^2))
    )
  }
  data.frame(model = c("memorizer", "learner"), train_rmse = sit(train), test_rmse = sit(test))
}

# Mistake: dollar-with-variable ----
practice_vs_final <- function(train, test, outcome, predictors) {
  y_train <- train$outcome
  y_test <- test$outcome
  learner <- lm(reformulate(predictors, response = outcome), data = train)
  known <- t(train[predictors])
  recall <- function(rows) y_train[apply(rows[predictors], 1, function(x) which.min(colSums((known - x)^2)))]
  rmse <- function(errors) sqrt(mean(errors^2))
  data.frame(
    model = c("memorizer", "learner"),
    train_rmse = c(rmse(y_train - recall(train)), rmse(residuals(learner))),
    test_rmse = c(rmse(y_test - recall(test)), rmse(y_test - predict(learner, newdata = test)))
  )
}

# Mistake: dollar-with-variable ----
practice_vs_final <- function(train, test, outcome, predictors) {
  y_train <- train$outcome
  y_test <- test$outcome
  learner <- lm(reformulate(predictors, response = outcome), data = train)
  known <- t(train[predictors])
  recall <- function(rows) y_train[apply(rows[predictors], 1, function(x) which.min(colSums((known - x)^2)))]
  rmse <- function(errors) sqrt(mean(errors^2))
  data.frame(
    model = c("memorizer", "learner"),
    train_rmse = c(rmse(y_train - recall(train)), rmse(y_train - fitted(learner))),
    test_rmse = c(rmse(y_test - recall(test)), rmse(y_test - predict(learner, newdata = test)))
  )
}

# Mistake: dollar-with-variable ----
practice_vs_final <- function(train, test, outcome, predictors) {
  y_train <- train[[outcome]]
  y_test <- test$outcome
  learner <- lm(reformulate(predictors, response = outcome), data = train)
  known <- t(train[predictors])
  recall <- function(rows) y_train[apply(rows[predictors], 1, function(x) which.min(colSums((known - x)^2)))]
  rmse <- function(errors) sqrt(mean(errors^2))
  data.frame(
    model = c("memorizer", "learner"),
    train_rmse = c(rmse(y_train - recall(train)), rmse(residuals(learner))),
    test_rmse = c(rmse(y_test - recall(test)), rmse(y_test - predict(learner, newdata = test)))
  )
}

# Mistake: dollar-with-variable ----
practice_vs_final <- function(train, test, outcome, predictors) {
  y_train <- train$outcome
  y_test <- test[[outcome]]
  learner <- lm(reformulate(predictors, response = outcome), data = train)
  known <- t(train[predictors])
  recall <- function(rows) y_train[apply(rows[predictors], 1, function(x) which.min(colSums((known - x)^2)))]
  rmse <- function(errors) sqrt(mean(errors^2))
  data.frame(
    model = c("memorizer", "learner"),
    train_rmse = c(rmse(y_train - recall(train)), rmse(residuals(learner))),
    test_rmse = c(rmse(y_test - recall(test)), rmse(y_test - predict(learner, newdata = test)))
  )
}

practice_vs_final <- function(train, test, outcome, predictors) {
  y_train <- train$outcome
  y_test <- test$outcome
  X_train <- as.matrix(train[predictors])
  X_test <- as.matrix(test[predictors])

  closest <- function(X) {
    apply(X, 1, function(x) which.min(rowSums(sweep(X_train, 2, x)^2)))
  }
  fit <- lm(reformulate(predictors, response = outcome), data = train)

  data.frame(
    model = c("memorizer", "learner"),
    train_rmse = c(sqrt(mean((y_train - y_train[closest(X_train)])^2)),
                   sqrt(mean(residuals(fit)^2))),
    test_rmse = c(sqrt(mean((y_test - y_train[closest(X_test)])^2)),
                  sqrt(mean((y_test - predict(fit, newdata = test))^2)))
  )
}

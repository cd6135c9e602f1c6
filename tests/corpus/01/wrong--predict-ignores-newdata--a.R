# training fit vs. test error for each model
fit_vs_holdout <- function(train, test, formulas) {
  train_r2 <- c()
  train_rmse <- c()
  test_rmse <- c()
  for (f in formulas) {
    fit <- lm(f, data = train)
    actual <- test[, all.vars(f)[1]]
    pred <- predict(fit, data = test)
    train_r2 <- c(train_r2, summary(fit)$r.squared)
    train_rmse <- c(train_rmse, sqrt(mean(fit$residuals^2)))
    test_rmse <- c(test_rmse, sqrt(mean((actual - pred)^2)))
  }
  data.frame(model = names(formulas), train_r2, train_rmse, test_rmse)
}

optimism_gaps <- function(data, formulas, fold) {
  train_rmse <- cv_rmse <- numeric(length(formulas))
  for (j in seq_along(formulas)) {
    f <- formulas[[j]]
    y <- data[[all.vars(f)[1]]]
    pred <- rep(NA_real_, nrow(data))
    for (k in unique(fold)) {
      held <- fold == k
      fit <- lm(f, data = data[-held, ])
      pred[held] <- predict(fit, newdata = data[held, ])
    }
    train_rmse[j] <- sqrt(mean(resid(lm(f, data = data))^2))
    cv_rmse[j] <- sqrt(mean((y - pred)^2))
  }
  data.frame(train_rmse, cv_rmse, gap = cv_rmse - train_rmse, row.names = names(formulas))
}

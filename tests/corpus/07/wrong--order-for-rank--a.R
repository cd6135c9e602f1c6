better_predictor <- function(data, formulas, fold) {
  results <- data.frame(model = names(formulas), cv_rmse = NA)
  for (j in seq_along(formulas)) {
    y <- data[[all.vars(formulas[[j]])[1]]]
    pred <- numeric(nrow(data))
    for (k in unique(fold)) {
      fit <- lm(formulas[[j]], data = data[fold != k, ])
      pred[fold == k] <- predict(fit, newdata = data[fold == k, ])
    }
    results$cv_rmse[j] <- sqrt(mean((y - pred)^2))
  }
  results$place <- order(results$cv_rmse)
  results$model[results$place == 1]
}

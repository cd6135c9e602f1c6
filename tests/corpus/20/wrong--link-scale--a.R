cv_logistic <- function(data, formula, fold) {
  outcome <- data[[all.vars(formula)[1]]]
  phat <- numeric(nrow(data))
  for (k in unique(fold)) {
    train <- data[fold != k, ]
    test <- data[fold == k, ]
    fit <- glm(formula, data = train, family = binomial)
    phat[fold == k] <- predict(fit, newdata = test)
  }
  list(brier = mean((outcome - phat)^2),
       log_loss = -mean(outcome * log(phat) + (1 - outcome) * log(1 - phat)))
}
